{#
    How DuckDB differs under dbt 2, which gives each call a connection of its own. Work tables lie in a database in
    memory, which those connections share, and of which a crash leaves nothing.
#}
{% macro _duckdb_in_calls() %}
    {{ return({
        'commit': tidemark._scripts(),
        'joins_statements': false,
        'work_table_name': tidemark._duckdb_work_table_name,
        'work_table': tidemark._duckdb_work_table,
        'drop_work_tables': tidemark._duckdb_drop_work_tables,
    }) }}
{% endmacro %}


{# A database for each node too: the tests of a stream may run at once, and two threads cannot attach one name. #}
{% macro _duckdb_work_schema(owner) %}
    {% set name = local_md5((model.unique_id if model) ~ owner.schema ~ '.' ~ owner.identifier) %}
    {{ return('_tidemark_work_' ~ name ~ '.work') }}
{% endmacro %}


{% macro _duckdb_work_table_name(owner, name) %}
    {{ return(tidemark._duckdb_work_schema(owner) ~ '._tidemark_' ~ name) }}
{% endmacro %}


{% macro _duckdb_work_table(table, query) -%}
attach if not exists ':memory:' as {{ table.split('.')[0] }};
create schema if not exists {{ table.rpartition('.')[0] }};
create or replace table {{ table }} as
{{ query }}
{%- endmacro %}


{% macro _duckdb_drop_work_tables(owner, sweep) %}
    {% set schema = tidemark._duckdb_work_schema(owner) %}
    {% do tidemark._execute(
        "attach if not exists ':memory:' as " ~ schema.split('.')[0]
            ~ ';\ndrop schema if exists ' ~ schema ~ ' cascade',
        'Drop the work tables.'
    ) %}
{% endmacro %}
