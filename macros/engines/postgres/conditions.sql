{#
    A condition that is defined after its query is compiled chooses by an immutable function. The planner folds that,
    and so sees a plain `=`, which can use an index. Arrays compare NULLs as equal, but only in one type.
#}
{% macro _postgres_late_condition(table, expressions) -%}
    {%- set equal, same = [], [] -%}
    {%- for expression in expressions -%}
        {%- set group = '_tidemark_groups._tidemark_group_' ~ loop.index -%}
        {%- do equal.append(group ~ ' = (' ~ expression ~ ')') -%}
        {%- do same.append(
            'array[case when true then {0} else {1} end] = array[case when true then {1} else {0} end]'.format(
                group, expression
            )
        ) -%}
    {%- endfor -%}
    exists (
        select 1 from {{ table }} as _tidemark_groups
        where case pg_temp.{{ table }}()
            when 'all' then true
            when 'equal' then {{ equal | join(' and ') }}
            else {{ same | join(' and ') }}
        end
    )
{%- endmacro %}


{% macro _postgres_define_condition(table, width, way) %}
    {% do tidemark._execute('create or replace function pg_temp.' ~ table ~ '() returns text language sql immutable as '
        ~ tidemark._literal('select ' ~ tidemark._literal(way, 'text'))) %}
{% endmacro %}
