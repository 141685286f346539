{#
    Trino leaves a table whose metadata it cannot read out of `columns`. Asked for tables by name it reads that too, so
    the whole schema is listed.
#}
{% macro _trino_catalog(relations) %}
    {% set names = [] %}
    {% for relation in relations %}
        {% do names.append(tidemark._literal(relation.identifier | lower)) %}
    {% endfor %}
    {% set catalog = tidemark._quote(relations[0].database) ~ '.information_schema' %}
    {% set is_in_schema = 'table_schema = ' ~ tidemark._literal(relations[0].schema | lower) %}
    select
        case table_name
            {%- for relation in relations %}
            when {{ names[loop.index0] }} then {{ tidemark._literal(relation.identifier) }}
            {%- endfor %}
        end as table_name,
        column_name,
        data_type
    from (
        select table_name from {{ catalog }}.tables
        where {{ is_in_schema }} and contains(array[{{ names | join(', ') }}], table_name)
    ) as listed
    full join (
        select table_name, column_name, data_type, ordinal_position from {{ catalog }}.columns
        where {{ is_in_schema }} and table_name in ({{ names | join(', ') }})
    ) as described using (table_name)
    order by ordinal_position
{% endmacro %}


{# A result names its columns, but not their whole types. An outer join gives one row to ask about those. #}
{% macro _trino_describe(sql) %}
    {% set nothing = 'select * from (\n' ~ sql ~ '\n) as described limit 0' %}
    {% set names, asked = tidemark._execute(nothing, "Learn a query's columns.", fetch=true).column_names, [] %}
    {% for name in names %}
        {% do asked.append('typeof(' ~ tidemark._quote(name) ~ ') as type_' ~ loop.index) %}
    {% endfor %}
    {% set one_row = '(values 1) left join (' ~ nothing ~ ') on true' %}
    {% set types = tidemark._row('select ' ~ asked | join(', ') ~ ' from ' ~ one_row, 'Learn their types.') %}

    {% set columns = [] %}
    {% for name, type in zip(names, types.values()) %}
        {% do columns.append({'column_name': name | lower, 'data_type': type}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Iceberg has no lengths, no small integers, and times only in microseconds. #}
{% macro _trino_storable(columns, table) %}
    {{ return(tidemark._with_types_replaced(columns, {
        '\\b(var)?char\\(\\d+\\)|^unknown$': 'varchar',
        '\\b(tiny|small)int\\b': 'integer',
        '\\b(time|timestamp)\\(\\d+\\)': '\\1(6)',
    })) }}
{% endmacro %}


{% macro _trino_table_properties(stream, role) %}
    {% set subject = stream.subject %}
    {% set properties = dict(config.get('properties') or {}) %}
    {% do properties.setdefault('format', tidemark._literal(config.get('file_format'))) if config.get('file_format') %}
    {% if 'location' in properties %}
        {% do tidemark._fail(subject, 'its properties set location, but a stream is several tables. '
            ~ 'Remove that, and give the schema a location.') %}
    {% endif %}
    {{ return(' with (' ~ properties.items() | map('join', ' = ') | join(', ') ~ ')' if properties else '') }}
{% endmacro %}


{% macro _trino_repartition(table) -%}
    alter table {{ table }}
    set properties partitioning = {{ (config.get('properties') or {}).get('partitioning', 'ARRAY[]') }}
{%- endmacro %}


{% macro _trino_table_names(relation) %}
    {% set query %}
        select table_name from {{ tidemark._quote(relation.database) }}.information_schema.tables
        where table_schema = {{ tidemark._literal(relation.schema | lower) }} and table_type = 'BASE TABLE'
    {% endset %}
    {{ return(tidemark._rows(query, 'List the tables.') | map(attribute='table_name') | list) }}
{% endmacro %}


{% macro _trino_view_query(relation) -%}
    select view_definition from {{ tidemark._quote(relation.database) }}.information_schema.views
    where
        table_schema = {{ tidemark._literal(relation.schema | lower) }}
        and table_name = {{ tidemark._literal(relation.identifier | lower) }}
{%- endmacro %}
