{#
    A query of INFORMATION_SCHEMA is billed, and fails for a missing dataset. So a table's columns come from the API,
    and the query that the contract asks for has them as constants.
#}
{% macro _bigquery_catalog(relations) %}
    {% set rows = [] %}
    {% for relation in relations %}
        {% for column in adapter.get_columns_in_relation(relation) %}
            {% do rows.append('(' ~ tidemark._literal(relation.identifier) ~ ', ' ~ tidemark._literal(column.name)
                ~ ', ' ~ tidemark._literal(column.data_type) ~ ')') %}
        {% endfor %}
    {% endfor %}
    select table_name, column_name, data_type
    from unnest(array<struct<table_name string, column_name string, data_type string>>[
        {{ rows | join(',\n        ') }}
    ]) with offset as nth
    order by nth
{% endmacro %}


{% macro _bigquery_describe(sql) %}
    {% set query, described = 'select * from (\n' ~ sql ~ '\n) where false limit 0', [] %}
    {% for column in adapter.get_columns_in_select_sql(tidemark._memory().get('_tidemark_header', '') ~ query) %}
        {% do described.append({'column_name': column.name, 'data_type': column.data_type}) %}
    {% endfor %}
    {# dbt has swallowed the error for a missing table. #}
    {% do tidemark._rows(query, 'See why it has no columns.') if not described %}
    {{ return(described) }}
{% endmacro %}


{% macro _bigquery_table_names(relation) %}
    {{ return(adapter.list_relations_without_caching(relation.without_identifier())
        | rejectattr('is_view') | map(attribute='identifier') | list) }}
{% endmacro %}


{# A table can be cloned only within its region. #}
{% macro _bigquery_tables(database, literal, neighbour) -%}
    select table_schema, table_name
    from {{ database }}.`region-{{ adapter.get_dataset_location(neighbour) | lower }}`.INFORMATION_SCHEMA.TABLES
{%- endmacro %}


{% macro _bigquery_made_after(table, other) -%}
    select 1 as is_later
    from {{ table.without_identifier() }}.INFORMATION_SCHEMA.TABLES as one
    inner join {{ table.without_identifier() }}.INFORMATION_SCHEMA.TABLES as other
        on one.creation_time > other.creation_time
    where
        one.table_name = {{ tidemark._literal(table.identifier) }}
        and other.table_name = {{ tidemark._literal(other.identifier) }}
{%- endmacro %}


{# `dbt clone` leaves a table here, which knows its origin. This gives the text of a view that would show the same. #}
{% macro _bigquery_clone_query(relation) -%}
    {%- if adapter.check_schema_exists(relation.database, relation.schema) -%}
    select format('select * from `%s`.`%s`.`%s`', base_table_catalog, base_table_schema, base_table_name) as shown
    from {{ relation.without_identifier() }}.INFORMATION_SCHEMA.TABLES
    where table_name = {{ tidemark._literal(relation.identifier) }} and table_type = 'CLONE'
    {%- endif -%}
{%- endmacro %}


{% macro _bigquery_view_text(relation) -%}
    {%- if adapter.check_schema_exists(relation.database, relation.schema) -%}
    select view_definition from {{ relation.without_identifier() }}.INFORMATION_SCHEMA.VIEWS
    where table_name = {{ tidemark._literal(relation.identifier) }}
    {%- endif -%}
{%- endmacro %}
