{#
    Unlike run_query, these open a transaction if there is none, so nothing is ever committed by accident.
    `why` is the comment above the statement in the model's file in target/run.
#}
{% macro _execute(sql, why=none, fetch=false, at_once=false) %}
    {% if not sql %}
        {{ return(none) }}
    {% endif %}
    {% set changed = modules.re.search('^\\s*(?:delete from|update) ((?:"[^"]*"|[^\\s"])+)', sql) %}
    {% do tidemark._before_change(changed.group(1)) if changed %}
    {% set memory = tidemark._memory() %}
    {% if '_tidemark_script' in memory and not (fetch or at_once) %}
        {% do memory['_tidemark_script'].append(('-- ' ~ why ~ '\n' if why else '') ~ sql.strip()) %}
        {{ return(none) }}
    {% endif %}
    {% do memory.get('_tidemark_statements', []).append('-- ' ~ why ~ '\n' ~ sql.strip().rstrip(';') ~ ';\n') %}
    {% do memory.setdefault('_tidemark_unsent', []).append(sql) %}
    {{ return(tidemark._send(fetch) if fetch or not memory.get('_tidemark_joins') else none) }}
{% endmacro %}


{# Sends the statements that wait, as one call. Inside _in_few_calls, it goes ahead of any statement of dbt's own. #}
{% macro _send(fetch=false) %}
    {% set memory = tidemark._memory() %}
    {% set sql = memory.pop('_tidemark_unsent', []) | join('\n;\n-- In the same call:\n') %}
    {% if sql %}
        {% do write(memory['_tidemark_statements'] | join('\n')) if '_tidemark_statements' in memory %}
        {% set response, table = adapter.execute(
            memory.get('_tidemark_header', '') ~ sql, auto_begin=true, fetch=fetch
        ) %}
        {{ return(table if fetch else response) }}
    {% endif %}
{% endmacro %}


{# Runs a step. Where the engine allows it, its statements wait for the next query, and go in the same call. #}
{% macro _in_few_calls(step) %}
    {% do tidemark._memory().update({'_tidemark_joins': tidemark._engine().joins_statements}) %}
    {% set result = step(*varargs) %}
    {% do tidemark._memory().pop('_tidemark_joins') %}
    {% do tidemark._send() %}
    {{ return(result) }}
{% endmacro %}


{# Readies a table for an update or a delete. _execute calls it, so only dbt's own statements need it called. #}
{% macro _before_change(table) %}
    {% set step = tidemark._engine().before_change %}
    {% do step(table) if step %}
{% endmacro %}


{#
    The statements in the block take effect together, or not at all. Where that takes one script, they wait for the
    end of the outermost block, and a query in it does not see them.
#}
{% macro _together() %}
    {% set memory = tidemark._memory() %}
    {% if '_tidemark_script' in memory or not tidemark._engine().commit.sends_scripts %}
        {% do caller() %}
    {% else %}
        {% do memory.update({'_tidemark_script': []}) %}
        {% do caller() %}
        {% set statements = memory.pop('_tidemark_script') %}
        {% do tidemark._engine().commit.send(statements) if statements %}
    {% endif %}
{% endmacro %}


{# Runs a model's sql_header. Where no connection outlasts a call, it goes ahead of each. #}
{% macro _run_header(header) %}
    {% if header and tidemark._engine().commit.sends_scripts %}
        {% do tidemark._memory().update({'_tidemark_header': header ~ '\n;\n'}) %}
    {% else %}
        {% do tidemark._execute(header, "The model's sql_header.") %}
    {% endif %}
{% endmacro %}


{# The names of the columns by which this node's queries join and filter rows. _with_columns adds those of a stream. #}
{% macro _planned_names() %}
    {{ return(tidemark._memory().setdefault('_tidemark_planned', {})) }}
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


{# The rows of each of the `queries`, by one call. `as_array` is an aggregate that gives the rows `found` as JSON. #}
{% macro _rows_of_each(queries, as_array, before='') %}
    {% set selected, results = [], [] %}
    {% for query in queries %}
        {% do selected.append('(select ' ~ as_array ~ ' from (\n' ~ query ~ '\n) as found) as rows_' ~ loop.index) %}
    {% endfor %}
    {% for text in tidemark._row(before ~ 'select\n' ~ selected | join(',\n'), 'See what is there.').values() %}
        {% do results.append(fromjson(text or '[]')) %}
    {% endfor %}
    {{ return(results) }}
{% endmacro %}
