{#
    A change with a value that was not sent needs an earlier version to take it from: a live, fully sent, lower one of
    its key. Only a row that is stored, at the same position or before, will do, so that the verdict is the same however
    the log is batched.
#}

{# The problem of the row `staged`, or that it has no such version. Reads `sent_in_batch`. #}
{% macro _problem_or_unsent(stream, state, is_rebuild) -%}
    {%- set has_the_value -%}
        {{ tidemark._match(stream.key, 'earlier', 'staged') }}
        and not earlier._tidemark_deleted and not {{ tidemark._lacks_a_value(stream, 'earlier') }}
        and {{ tidemark._version_is(stream, 'earlier', '<', 'staged') }}
    {%- endset -%}
    {%- set came_first = 'coalesce(' ~ tidemark._compare(
        tidemark._expressions(stream.cursor, 'earlier'), '<=', tidemark._expressions(stream.cursor, 'staged')
    ) ~ ', true)' -%}
    case
        when staged._tidemark_problem is not null then staged._tidemark_problem
        when not {{ tidemark._lacks_a_value(stream, 'staged') }} then null
        when exists (
            select 1 from ({{ tidemark._entries(stream) }}) as earlier
            where {{ has_the_value }}
            {%- if is_rebuild %}
                and ({{ came_first }} or {{ tidemark._is_from_elsewhere(stream, state, 'earlier') }})
            {%- endif %}
        ) then null
        when exists (select 1 from sent_in_batch as earlier where {{ has_the_value }} and {{ came_first }}) then null
        -- It had such a version when it was stored.
        when exists (
            select 1 from ({{ tidemark._entries(stream) }}) as entry
            where
                {{ tidemark._match(stream.identity, 'entry', 'staged') }}
                and {{ tidemark._same(stream.content, 'entry', 'staged') }}
        ) then null
        {{ tidemark._unsent_reasons(stream) }}
    end
{%- endmacro %}


{# CTEs that end in `sent_in_batch`: the fully sent rows that this batch will store, of the keys that need one. #}
{% macro _sent_in_batch(stream, state, staged, is_rebuild, has_set_aside) -%}
    fully_sent as (
        select * from {{ staged }} as sent
        where
            sent._tidemark_problem is null and not {{ tidemark._lacks_a_value(stream, 'sent') }}
            and exists (
                select 1 from {{ staged }} as unsent
                where
                    {{ tidemark._lacks_a_value(stream, 'unsent') }}
                    and {{ tidemark._match(stream.key, 'unsent', 'sent') }}
            )
            and not exists (
                select 1 from ({{ tidemark._entries(stream) }}) as entry
                where {{ tidemark._match(stream.identity, 'entry', 'sent') }}
                {%- if is_rebuild %} and {{ tidemark._is_from_elsewhere(stream, state, 'entry') }}{% endif %}
            )
            {%- if has_set_aside %}
            and not exists (
                select 1 from set_aside
                where set_aside._tidemark_row = sent._tidemark_row and set_aside._tidemark_stays_out
            )
            {%- endif %}
    ),

    sent_in_batch as (
        select * from ({{ tidemark._with_turns(stream, 'fully_sent', stream.cursor, ['_tidemark_row']) }}) as in_turn
        where _tidemark_turn = 'first'
    )
{%- endmacro %}


{% macro _lacks_a_value(stream, alias) %}
    {% set conditions = [] %}
    {% for column in stream.unsendable %}
        {% do conditions.append(alias ~ '.' ~ column.sql ~ ' = ' ~ tidemark._unsent_marker(stream, column)) %}
    {% endfor %}
    {{ return('(not ' ~ alias ~ '._tidemark_deleted and coalesce(' ~ conditions | join(' or ') ~ ', false))') }}
{% endmacro %}
