{#
    Tries each `on` against the `staged` rows of the whole query, by reading some of its values as a later run would.
    Returns the name of the first input for which that gives other rows, or none.
#}
{% macro _input_with_narrow_on(stream, staged, inputs, stamps) %}
    {% for call in stream.query.follows %}
        {% set input, name = inputs[call.input].stream, 'trial_' ~ loop.index %}
        {% set columns = tidemark._named_columns('on', call.groups | list, stream.columns, []) %}
        {% set values = tidemark._work_table(
            stream.relation, name, tidemark._values_to_try(staged, call, input, columns), 'Pick values of `on` to try.'
        ) %}
        {% set absent = '(select * from ' ~ values ~ ' where _tidemark_half is null)' %}
        {% for half in [0, 1] %}
            {% set scope = tidemark._scope_of_call(stream, name ~ '_' ~ half, call, input,
                'select * from ' ~ values ~ ' where _tidemark_half is null or _tidemark_half = ' ~ half) %}
            {% if not scope.is_empty and tidemark._row(
                tidemark._differences_in_trial(stream, staged, scope, absent, stamps), 'Work those out alone.'
            ) %}
                {{ return(input.name) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#
    Some of the input's values, dealt into two halves, so that rows which depend on their neighbours lose some. And in
    no half, values that only the model has: no change would speak for those, so their rows must need neither.
#}
{% macro _values_to_try(staged, call, input, columns) -%}
    {%- set typed, groups = [], [] -%}
    {%- for sql, column in zip(call.groups.values(), columns) -%}
        {%- do typed.append('cast(' ~ sql ~ ' as ' ~ column.type ~ ')') -%}
        {%- do groups.append('_tidemark_group_' ~ loop.index) -%}
    {%- endfor -%}
    {%- set given = 'select ' ~ tidemark._as_groups(typed) ~ ' from ' ~ input.table ~ ' where not _tidemark_deleted' -%}
    select seen.*, row_number() over (order by {{ groups | join(', ') }}) % 2 as _tidemark_half
    from (
        select * from ({{ given }} limit 2000) as earliest
        union
        select * from ({{ given }} and (({{ typed | join(') is null or (') }}) is null) limit 1) as with_null
    ) as seen

    union all

    select unmatched.*, null as _tidemark_half
    from (
        select {{ tidemark._as_groups(tidemark._expressions(columns)) }} from {{ staged }}
        except
        {{ given }}
        limit 1000
    ) as unmatched
{%- endmacro %}


{# A query that has a row if the scope, read alone, is not as `staged`. The `absent` values may gain rows. #}
{% macro _differences_in_trial(stream, staged, scope, absent, stamps) -%}
    {%- set same = [tidemark._match(stream.key, 'given', 'other')] -%}
    {%- for column in stream.content if column not in stamps -%}
        {%- set one, other = 'given.' ~ column.sql, 'other.' ~ column.sql -%}
        {#- A sum of floats depends on the order in which they are added. -#}
        {%- do same.append('(' ~ tidemark._same([column], 'given', 'other') ~ (
            ' or abs(' ~ one ~ ' - ' ~ other ~ ') < 1e-5 * (1 + abs(' ~ one ~ '))' if column.kind == 'number' else ''
        ) ~ ')') -%}
    {%- endfor -%}
    with _tidemark_alone as (
        {{ tidemark._conformed(stream, tidemark._read_derivation(stream, tidemark._window(scopes=[scope]))) }}
    ),

    _tidemark_whole as (
        select * from {{ staged }} as staged where {{ tidemark._is_in_scope(scope) }}
    )

    select 1 as found from _tidemark_whole as given
    where
        {{ tidemark._none_null(stream.key, 'given') }}
        and not exists (select 1 from _tidemark_alone as other where {{ same | join(' and ') }})

    union all

    select 1 as found from _tidemark_alone as given
    where
        {{ tidemark._none_null(stream.key, 'given') }}
        and not {{ tidemark._is_in_groups(absent, tidemark._expressions(scope.columns, 'given')) }}
        and not exists (select 1 from _tidemark_whole as other where {{ same | join(' and ') }})
    limit 1
{%- endmacro %}
