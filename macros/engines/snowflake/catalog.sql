{# A literal for the 'schema' or 'identifier' of a relation, as it is stored. #}
{% macro _snowflake_name(relation, part) %}
    {{ return(tidemark._literal(relation[part] if relation.quote_policy[part] else relation[part] | upper)) }}
{% endmacro %}


{# One of the views of the information schema, with only the rows for the schema of `relation`. #}
{% macro _snowflake_listing(view, relation) -%}
    (
        select * from {{ relation.include(schema=false, identifier=false) }}.information_schema.{{ view }}
        where table_schema = {{ tidemark._snowflake_name(relation, 'schema') }}
    )
{%- endmacro %}


{# Types are spelled as by _snowflake_describe. #}
{% macro _snowflake_catalog(relations) %}
    {% set names = {} %}
    {% for relation in relations %}
        {% set stored = tidemark._snowflake_name(relation, 'identifier') %}
        {% do names.update({stored: tidemark._literal(relation.identifier)}) %}
    {% endfor %}
    select
        case listed.table_name when {{ names.items() | map('join', ' then ') | join(' when ') }} end as table_name,
        listed.column_name,
        case
            when listed.data_type = 'TEXT' then 'VARCHAR'
            when listed.data_type = 'NUMBER' then 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'
            when listed.data_type like 'TIME%' then listed.data_type || '(' || datetime_precision || ')'
            else listed.data_type
        end as data_type
    from {{ tidemark._snowflake_listing('columns', relations[0]) }} as listed
    where listed.table_name in ({{ names | join(', ') }})
    order by ordinal_position
{% endmacro %}


{# A stream's tables have no lengths and no collations. #}
{% macro _snowflake_describe(sql) %}
    {% set query, described = 'select * from (\n' ~ sql ~ '\n) as described where false limit 0', [] %}
    {% for row in tidemark._rows(query ~ '\n;\ndescribe result last_query_id()', "Learn a query's columns.") %}
        {% do described.append({
            'column_name': row.name, 'data_type': modules.re.sub('^(VARCHAR|BINARY).*', '\\1', row.type),
        }) %}
    {% endfor %}
    {{ return(described) }}
{% endmacro %}


{# Snowflake works out the digits of each expression, which would change with the values in a model. #}
{% macro _snowflake_storable(columns, table) %}
    {% for column in columns if modules.re.search('^(ARRAY|OBJECT|MAP|VECTOR)[(]', column.type) %}
        {% do tidemark._fail(none, 'the column ' ~ column.name ~ ' has the structured type ' ~ column.type
            ~ ', which a stream cannot store. Cast it to a plain ARRAY or OBJECT.', needs='engine') %}
    {% endfor %}
    {{ return(tidemark._with_types_replaced(columns, {'^NUMBER[(]\\d+': 'NUMBER(38'})) }}
{% endmacro %}


{% macro _snowflake_unfolded(name) %}
    {{ return('iff(' ~ name ~ ' = upper(' ~ name ~ '), lower(' ~ name ~ '), ' ~ name ~ ')') }}
{% endmacro %}


{% macro _snowflake_table_names(relation) %}
    {% set name = 'table_name' if relation.quote_policy.identifier else tidemark._snowflake_unfolded('table_name') %}
    {{ return(tidemark._rows(
        'select ' ~ name ~ ' as name from ' ~ tidemark._snowflake_listing('tables', relation)
            ~ " as listed where table_type = 'BASE TABLE'",
        'List the tables.'
    ) | map(attribute='name') | list) }}
{% endmacro %}


{% macro _snowflake_tables(database, literal, neighbour) -%}
    select
        {{ tidemark._snowflake_unfolded('listed.table_schema') }} as table_schema,
        {{ tidemark._snowflake_unfolded('listed.table_name') }} as table_name
    from {{ neighbour.include(schema=false, identifier=false) }}.information_schema.tables as listed
{%- endmacro %}


{% macro _snowflake_made_after(table, other) -%}
    select 1 as is_later
    from {{ tidemark._snowflake_listing('tables', table) }} as one
    inner join {{ tidemark._snowflake_listing('tables', table) }} as other on one.created > other.created
    where
        one.table_name = {{ tidemark._snowflake_name(table, 'identifier') }}
        and other.table_name = {{ tidemark._snowflake_name(other, 'identifier') }}
{%- endmacro %}


{# The text that Snowflake keeps is the whole statement, with the comment that dbt adds for each run. #}
{% macro _snowflake_view_text(relation) -%}
    select max(regexp_replace(view_definition, {{ tidemark._literal('/[*] [{].*[}] [*]/') }}, ''))
    from {{ tidemark._snowflake_listing('views', relation) }} as listed
    where table_name = {{ tidemark._snowflake_name(relation, 'identifier') }}
{%- endmacro %}


{# Under an account's own collation, two keys that differ in case would be one. #}
{% macro _snowflake_table_properties(stream, role) %}
    {% set keys = tidemark._cluster_keys(stream, role) %}
    {{ return(('\ncluster by (' ~ keys | join(', ') ~ ')' if keys else '') ~ "\ndefault_ddl_collation = ''") }}
{% endmacro %}
