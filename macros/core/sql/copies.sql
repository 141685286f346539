{# Telling what a view shows, and copying a table. #}

{# The table that `relation` shows whole, if it is a view such as `dbt clone` leaves; else none. #}
{% macro _viewed_table(relation) %}
    {% set asked = tidemark._sql('view_query', relation) %}
    {% set query = asked and tidemark._value(asked, 'See whether it is a clone.') %}
    {% set quote = tidemark._engine().quote %}
    {% set part = '"(?:[^"]|"")+"|[^\\s".;()]+' | replace('"', quote) %}
    {% set path = '(?:' ~ part ~ ')(?:[.](?:' ~ part ~ ')){0,2}' %}
    {% set found = query and modules.re.search(
        '(?i)^(?:create view ' ~ path ~ ' as )?[\\s(]*select\\s+[*]\\s+from\\s+(' ~ path ~ ')[\\s);]*$', query
    ) %}
    {% if not found %}
        {{ return(none) }}
    {% endif %}

    {% set names = modules.re.findall(part, found.group(1)) %}
    {% set parts = [relation.database, relation.schema][:3 - names | length] %}
    {% for name in names %}
        {% do parts.append(name[1:-1] | replace(quote * 2, quote) if name.startswith(quote) else name) %}
    {% endfor %}
    {{ return(tidemark._relation_of({'database': parts[0], 'schema': parts[1], 'alias': parts[2]})) }}
{% endmacro %}


{# Makes `table` with the columns, constraints and rows of `original`. #}
{% macro _copy_table(table, original, condition='true') %}
    {% do tidemark._execute('drop table if exists ' ~ table, 'Make room for a copy.') %}
    {% set create_like = tidemark._engine().create_like %}
    {% if not (create_like and create_like(table, original)) %}
        {% do tidemark._execute(
            'create table ' ~ table ~ ' as select * from ' ~ original ~ ' where false', 'Give it the same columns.'
        ) %}
    {% endif %}
    {% do tidemark._execute(
        'insert into ' ~ table ~ '\nselect * from ' ~ original ~ ' where ' ~ condition, 'Copy its rows.'
    ) %}
    {% do tidemark._execute(tidemark._sql('analyze', table), 'Tell the planner of them.') %}
{% endmacro %}


{#
    Whether `table` has been put in place of the one that `other` was made for, as by `dbt clone`. Where that leaves a
    table, nothing but its age tells.
#}
{% macro _is_replaced(table, other) %}
    {% set query = tidemark._sql('made_after', table, other) %}
    {{ return(query and tidemark._rows(query, 'See whether it has been replaced.') != []) }}
{% endmacro %}


{% macro _as_cloned(relation) %}
    {{ return(relation.incorporate(type='table' if tidemark._engine().made_after else 'view')) }}
{% endmacro %}
