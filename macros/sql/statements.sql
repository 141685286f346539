{#
    Unlike run_query, these open a transaction if there is none, so nothing is ever committed by accident.
    `why` is the comment above the statement in the model's file in target/run.
#}
{% macro _execute(sql, why=none, fetch=false) %}
    {% if not sql %}
        {{ return(none) }}
    {% endif %}
    {% set kept = tidemark._memory().get('_tidemark_statements') %}
    {% if kept is not none %}
        {% do kept.append('-- ' ~ why ~ '\n' ~ sql.strip().rstrip(';') ~ ';\n') %}
        {% do write(kept | join('\n')) %}
    {% endif %}
    {% set response, table = adapter.execute(sql, auto_begin=true, fetch=fetch) %}
    {{ return(table if fetch else response) }}
{% endmacro %}


{# The statements in the block take effect together, or not at all. A query in it may not see them yet. #}
{% macro _together() %}
    {% do caller() %}
{% endmacro %}


{# Starts the model's file in target/run afresh, with the statements that follow. #}
{% macro _keep_statements() %}
    {% do tidemark._memory().update({'_tidemark_statements': []}) %}
{% endmacro %}


{# The result as dicts, with names in lower case and whole numbers as ints. Select times and positions as text. #}
{% macro _rows(sql, why=none) %}
    {% set rows = [] %}
    {% for values in tidemark._execute(sql, why, fetch=true).rows %}
        {% set row = {} %}
        {% for name, value in values.items() %}
            {% set is_whole = value is number and value is not boolean and value == value | int %}
            {% do row.update({name | lower: value | int if is_whole else value}) %}
        {% endfor %}
        {% do rows.append(row) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro _row(sql, why=none) %}
    {{ return((tidemark._rows(sql, why) or [none])[0]) }}
{% endmacro %}


{% macro _value(sql, why=none) %}
    {% set row = tidemark._row(sql, why) %}
    {{ return(row.values() | first if row else none) }}
{% endmacro %}
