{#
    Loads that record no `reading` have nested JSON in the order of their files. Returns the `orders` that were worked
    out from them, or else `samples` of their newest values to work them out from.
#}
{% macro _land_key_orders(into) %}
    {% set landing = tidemark._land_target(into) %}
    {% set columns = landing.columns | default([]) | selectattr('kind', 'equalto', 'text') | list %}
    {% set unsorted = 'select _tidemark_load from ' ~ landing.loads
        ~ (' where reading is null' if columns and 'reading' in landing.manifest else '') %}
    {% set orders = columns and '_key_orders' in landing.manifest
        and tidemark._value('select max(_key_orders) from ' ~ landing.loads) %}
    {% if orders or not columns or not tidemark._row(unsorted ~ ' limit 1') %}
        {{ return({'orders': orders or '{}'}) }}
    {% endif %}

    {% set values, conditions = [], [] %}
    {% for column in columns %}
        {% do conditions.append('(' ~ column.sql ~ ' like ' ~ tidemark._literal('{"%') ~ ' or ' ~ column.sql ~ ' like '
            ~ tidemark._literal('[%{"%') ~ ') and length(' ~ column.sql ~ ') < 100000') %}
        {% do values.append('case when ' ~ conditions[-1] ~ ' then ' ~ column.sql ~ ' end as ' ~ column.sql) %}
    {% endfor %}
    {% set query %}
        select {{ values | join(', ') }}
        from {{ landing.table }}
        where _tidemark_load in ({{ unsorted }}) and ({{ conditions | join(' or ') }})
        order by _tidemark_load desc, _tidemark_line
        limit 10000
    {% endset %}
    {{ return({'samples': tidemark._rows(query)}) }}
{% endmacro %}


{% macro _land_keep_key_orders(into, orders) %}
    {% set landing = tidemark._land_target(into) %}
    {% do tidemark._land_extend_manifest(landing, ['_key_orders']) %}
    {% do tidemark._execute('update ' ~ landing.loads ~ ' set _key_orders = ' ~ tidemark._literal(orders)
        ~ ' where _tidemark_load = (select max(_tidemark_load) from ' ~ landing.loads ~ ')') %}
{% endmacro %}
