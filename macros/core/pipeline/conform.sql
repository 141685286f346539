{#
    `rows` in the stored types, with _tidemark_deleted, and _tidemark_problem: why the row is invalid, if it is.
    `columns` are those that `rows` has; by default, those of the model's query.
#}
{% macro _conformed(stream, rows, columns=none) -%}
    {%- set columns = columns or stream.query.returned -%}
    {%- set rows, columns = stream.as_checked(stream, rows, columns) if stream.as_checked else [rows, columns] -%}
    {%- set named = tidemark._by_name(columns) -%}
    {%- set deleted = 'coalesce(' ~ tidemark._expressions(stream.flags) | join(' or ') ~ ', false)'
        if stream.flags else 'false' -%}
    select
        {%- for column in stream.columns %}
        {%- set given = named.get(column.name) or tidemark._find_column(columns, column.name) %}
        {%- if given and column.kind == 'text' and column in stream.key %}
        {#- What is stored has no collation, so a key in another case is another key. #}
        {{ tidemark._sql('uncollated', 'cast(' ~ given.sql ~ ' as ' ~ column.type ~ ')') }} as {{ column.sql }},
        {%- elif given and given.type == column.type %}
        {{ given.sql ~ ' as ' if given.sql != column.sql }}{{ column.sql }},
        {%- else %}
        cast({{ given.sql if given else 'null' }} as {{ column.type }}) as {{ column.sql }},
        {%- endif %}
        {%- endfor %}
        {{ deleted }} as _tidemark_deleted,
        cast(case
            {%- for column in tidemark._problem_columns(columns) %}
            when {{ column.sql }} is not null then {{ tidemark._cast(column.sql, 'text') }}
            {%- endfor %}
            {%- for name, is_missing in stream.required.items() %}
            when {{ is_missing }} then {{ tidemark._literal(name ~ ' is NULL') }}
            {%- endfor %}
            when {{ deleted }} then null
            {%- if stream.valid_from %}
            when {{ stream.valid_from.sql }} is null then {{ tidemark._literal(stream.valid_from.name ~ ' is NULL') }}
            {%- endif %}
            {%- for name, predicate in stream.checks.items() %}
            when not ({{ predicate }}
            ) then {{ tidemark._literal('check ' ~ name ~ ' failed') }}
            {%- endfor %}
        end as {{ tidemark._type('text') }}) as _tidemark_problem
    from (
        {{ rows }}
    ) as source_row
{%- endmacro %}


{# A query for rows that were valid when they were stored, as if they had just been conformed. #}
{% macro _valid_rows(stream, relation, condition) -%}
    select {{ tidemark._list(stream.row) }}, {{ tidemark._cast('null', 'text') }} as _tidemark_problem
    from {{ relation }}
    where {{ condition }}
{%- endmacro %}
