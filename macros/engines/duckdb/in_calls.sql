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


{# One for each node too, since the tests of a stream may run at once. #}
{% macro _duckdb_work_schema(owner) %}
    {{ return('_tidemark_work.work_' ~ local_md5((model.unique_id if model) ~ owner.schema ~ '.' ~ owner.identifier)) }}
{% endmacro %}


{% macro _duckdb_work_table_name(owner, name) %}
    {{ return(tidemark._duckdb_work_schema(owner) ~ '._tidemark_' ~ name) }}
{% endmacro %}


{% macro _duckdb_work_table(table, query) -%}
attach if not exists ':memory:' as _tidemark_work;
create schema if not exists {{ table.rpartition('.')[0] }};
create or replace table {{ table }} as
{{ query }}
{%- endmacro %}


{% macro _duckdb_drop_work_tables(owner, sweep) %}
    {% do tidemark._execute(
        "attach if not exists ':memory:' as _tidemark_work;\n"
            ~ 'drop schema if exists ' ~ tidemark._duckdb_work_schema(owner) ~ ' cascade',
        'Drop the work tables.'
    ) %}
{% endmacro %}
