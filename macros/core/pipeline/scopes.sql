{#
    A scope is the rows that have certain values in certain columns. An extract speaks for its scopes alone:
    there an absent key is deleted, and elsewhere nothing is touched.
      columns      the stream's
      table        a work table of the values, as _tidemark_group_1 and so on
      is_empty, has_nulls
    `rows` is a query for the values, under those names.
#}
{% macro _scope(stream, name, columns, rows) %}
    {% set values, known = [], [] %}
    {% for column in columns %}
        {% set group = '_tidemark_group_' ~ loop.index %}
        {% do values.append('cast(' ~ group ~ ' as ' ~ column.type ~ ') as ' ~ group) %}
        {% do known.append(group ~ ' is not null') %}
    {% endfor %}
    {% set table = tidemark._work_table(
        stream.relation,
        name,
        'select distinct ' ~ values | join(', ') ~ '\nfrom (' ~ rows ~ ') as spoken',
        'Find the values that the batch speaks for.'
    ) %}
    {% set found = tidemark._row(
        'select count(*) as total, count(case when ' ~ known | join(' and ') ~ ' then 1 end) as known from ' ~ table,
        'Count them.'
    ) %}
    {{ return({
        'columns': columns, 'table': table, 'is_empty': not found.total, 'has_nulls': found.known < found.total,
    }) }}
{% endmacro %}


{# A select list that gives `expressions` the names of a scope's values. #}
{% macro _as_groups(expressions) -%}
    {%- for expression in expressions -%}
        {{ expression }} as _tidemark_group_{{ loop.index }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# A condition: the row's own columns, or else `expressions`, have one of the scope's values. #}
{% macro _is_in_scope(scope, expressions=none) %}
    {% set typed = [] %}
    {% for expression, column in zip(expressions or tidemark._expressions(scope.columns), scope.columns) %}
        {% do typed.append('cast(' ~ expression ~ ' as ' ~ column.type ~ ')' if scope.has_nulls else expression) %}
    {% endfor %}
    {{ return(tidemark._is_in_groups(scope.table, typed, scope.has_nulls)) }}
{% endmacro %}


{# A work table of the stream's live keys that lie in any of `scopes`. #}
{% macro _keys_in_scope(stream, scopes) %}
    {% set query %}
        select {{ tidemark._list(stream.key) }} from {{ stream.table }} where false
        {%- for scope in scopes %}
        union distinct
        select {{ tidemark._list(stream.key) }} from {{ stream.table }} as stored
        where not stored._tidemark_deleted and {{ tidemark._is_in_scope(scope) }}
        {%- endfor %}
    {% endset %}
    {{ return(tidemark._work_table(stream.relation, 'in_scope', query, 'Find the live keys that have them.')) }}
{% endmacro %}


{# A condition: `expressions` have the values of a row of `table`. Plain equality is quicker, and can use an index. #}
{% macro _is_in_groups(table, expressions, has_nulls=true) -%}
    {%- set equal, same, nulls = [], [], [] -%}
    {%- for expression in expressions -%}
        {%- set group = '_tidemark_groups._tidemark_group_' ~ loop.index -%}
        {%- do equal.append(group ~ ' = (' ~ expression ~ ')') -%}
        {%- do same.append(tidemark._sql('null_safe_equal', group, expression)) -%}
        {%- do nulls.append(group ~ ' is null') -%}
    {%- endfor -%}
    {%- set has_group = 'exists (select 1 from ' ~ table ~ ' as _tidemark_groups where ' -%}

    {%- if not has_nulls -%}
        {{ has_group }}{{ equal | join(' and ') }})
    {%- elif tidemark._engine().hashes_null_safe_joins -%}
        {{ has_group }}{{ same | join(' and ') }})
    {%- else -%}
        {#- Only the few groups with a NULL are compared the slow way. -#}
        (
            {{ has_group }}{{ equal | join(' and ') }})
            or {{ has_group }}({{ nulls | join(' or ') }}) and {{ same | join(' and ') }})
        )
    {%- endif -%}
{%- endmacro %}
