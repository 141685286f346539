{#
    A change with a value that was not sent takes it from the version below, and so on down to one that was sent whole.
    It is invalid if that way ends at a tombstone, at a version that was kept out of the stream, or at nothing. Only
    what was read at its position or before counts, so that the verdict is the same however the log is batched.
#}

{# The rows of `judged` as staged ones, with whether each had, and has, no value to take. #}
{% macro _with_unsent_problems(stream, state, judged, is_rebuild) -%}
    {%- set reason = 'case ' ~ tidemark._unsent_reasons(stream) ~ ' end' -%}
    {%- set asks = tidemark._lacks_a_value(stream, 'staged')
        ~ ' and coalesce(staged._tidemark_problem = ' ~ reason ~ ', true)' -%}
    {%- set entries = tidemark._entries(stream, keys='asking' if tidemark._engine().repeats_ctes else 'lost') -%}

    with asking as (
        select staged.* from {{ judged }} as staged where {{ asks }}
    ),

    {{ tidemark._versions_below(stream, state, judged, is_rebuild) }},

    lost as (
        select distinct {{ tidemark._list(tidemark._placing(stream)) }}, _tidemark_found = 'ended' as _tidemark_is_ended
        from below
        where _tidemark_found <> 'sent'
    )

    select
        {{ tidemark._sql('row_number') }} as _tidemark_row,
        {{ tidemark._list(stream.row) }},
        case when _tidemark_is_lost then {{ reason }} when not _tidemark_was_lost then _tidemark_problem end
            as _tidemark_problem,
        _tidemark_was_lost,
        _tidemark_is_lost
    from (
        select
            staged.*,
            {{ asks }} and staged._tidemark_problem is not null as _tidemark_was_lost,
            case
                when lost._tidemark_is_ended is null or not ({{ asks }}) then false
                {%- if is_rebuild %}
                when lost._tidemark_is_ended then true
                {%- endif %}
                -- What is stored had a value to take then.
                else entry._tidemark_batch is null
            end as _tidemark_is_lost
        from {{ judged }} as staged
        left join lost
            on {{ tidemark._match(stream.identity, 'lost', 'staged') }}
            and {{ tidemark._same(stream.place, 'lost', 'staged') }}
        left join ({{ tidemark._each_once(entries, stream.identity, stream.content) }}) as entry
            on {{ tidemark._match(stream.identity, 'entry', 'staged') }}
            and {{ tidemark._same(stream.content, 'entry', 'staged') }}
    ) as staged
{%- endmacro %}


{#
    CTEs that end in `below`: for each row of `asking`, what it `_tidemark_found` at the nearest lower version that
    settles the matter: 'sent', 'ended' or 'unknown'.
#}
{% macro _versions_below(stream, state, judged, is_rebuild) -%}
    {%- set key, identity = tidemark._list(stream.key), tidemark._list(stream.identity) -%}
    {%- set placing = tidemark._list(tidemark._placing(stream)) -%}
    known as (
        {{ tidemark._known_versions(stream, state, judged, is_rebuild) }}
    ),

    -- Versions and positions as numbers, within their key.
    numbered as (
        select
            known.*,
            dense_rank() over (partition by {{ key }} order by {{ tidemark._list(stream.version) }}) as _tidemark_nth,
            case
                when _tidemark_is_settled then 0
                else dense_rank() over (
                    partition by {{ key }} order by {{ tidemark._list(stream.place, suffix=' nulls last') }}
                )
            end as _tidemark_at,
            max(_tidemark_batch) over (partition by {{ identity }}) as _tidemark_newest
        from known
        where {{ tidemark._none_null(stream.identity) }}
    ),

    -- The highest mark is the nearest version, and its remainder tells the kind. One kept out counts until accepted.
    marks as (
        select
            {{ placing }}, _tidemark_nth, _tidemark_at,
            3 * _tidemark_nth + case _tidemark_kind when 'sent' then 2 when 'ended' then 1 when 'aside' then 0 end
                as _tidemark_mark,
            case when _tidemark_kind = 'aside' then _tidemark_accepted_at end as _tidemark_until
        from (
            select
                numbered.*,
                min(case when _tidemark_batch is not null then _tidemark_at end) over (partition by {{ identity }})
                    as _tidemark_accepted_at
            from numbered
            where coalesce(_tidemark_batch = _tidemark_newest, true)
        ) as standing
        where
            _tidemark_kind <> 'unsent'
            and (_tidemark_kind <> 'aside' or coalesce(_tidemark_at < _tidemark_accepted_at, true))
    ),

    -- In a log that is in order, the highest mark so far is the answer. Only the other rows need a join.
    guesses as (
        select
            ranked.*,
            _tidemark_best < 3 * _tidemark_nth and _tidemark_passing = 0 as _tidemark_is_sure
        from (
            select
                marks.*,
                coalesce(max(_tidemark_mark) over (
                    partition by {{ key }}
                    order by _tidemark_at, _tidemark_nth, coalesce(_tidemark_mark, 0) rows unbounded preceding
                ), 0) as _tidemark_best,
                count(_tidemark_until) over (partition by {{ key }}) as _tidemark_passing
            from marks
        ) as ranked
        where _tidemark_mark is null
    ),

    below as (
        select
            {{ placing }},
            case mod(_tidemark_best, 3) when 2 then 'sent' when 1 then 'ended' else 'unknown' end as _tidemark_found
        from (
            select {{ placing }}, _tidemark_best from guesses where _tidemark_is_sure

            union all

            select {{ tidemark._list(tidemark._placing(stream), 'guess') }}, max(lower_one._tidemark_mark)
            from (select * from guesses where not _tidemark_is_sure) as guess
            left join (select * from marks where _tidemark_mark is not null) as lower_one
                on {{ tidemark._match(stream.key, 'lower_one', 'guess') }}
                and lower_one._tidemark_nth < guess._tidemark_nth and lower_one._tidemark_at <= guess._tidemark_at
                and coalesce(guess._tidemark_at < lower_one._tidemark_until, true)
            group by {{ tidemark._list(tidemark._placing(stream), 'guess') }}
        ) as answers
    )
{%- endmacro %}


{#
    All that has been read of the keys in `asking`. An accepted row has a batch, and is 'sent' whole, 'unsent' in part,
    or has 'ended' its key. Any other is 'aside', which for a repeat changes nothing, as its version was accepted
    before. A row is settled if it counts whatever its position.
#}
{% macro _known_versions(stream, state, judged, is_rebuild) -%}
    {%- set placing = tidemark._list(tidemark._placing(stream), 'read_row') -%}
    {%- set is_settled = tidemark._is_from_elsewhere(stream, state, 'read_row') if is_rebuild else 'true' -%}
    {%- set kind = "case when _tidemark_deleted then 'ended' when " ~ tidemark._lacks_a_value(stream, 'read_row')
        ~ " then 'unsent' else 'sent' end" -%}
    select {{ placing }}, {{ kind }} as _tidemark_kind, _tidemark_batch, {{ is_settled }} as _tidemark_is_settled
    from ({{ tidemark._entries(stream, 'asking') }}) as read_row

    union all

    select
        {{ placing }},
        case when {{ tidemark._is_accepted() }} then {{ kind }} else 'aside' end,
        case when {{ tidemark._is_accepted() }} then {{ state.next_batch }} end,
        false
    from {{ judged }} as read_row
    where {{ tidemark._is_among(stream.key, 'asking', 'read_row') }}
    {%- if state.last_set_aside %}

    union all

    select {{ placing }}, 'aside', null, {{ is_settled }}
    from ({{ tidemark._set_aside(stream, state) }}) as read_row
    where {{ tidemark._is_among(stream.key, 'asking', 'read_row') }}
    {%- endif %}

    union all

    select {{ placing }}, 'asking', null, false from asking as read_row
{%- endmacro %}


{# The columns that say where a change stands: its key, version and position. #}
{% macro _placing(stream) %}
    {{ return(stream.identity + stream.place | reject('in', stream.identity) | list) }}
{% endmacro %}


{#
    The judged batch, judged again if some of its changes have no value to take. That turns on the verdicts of lower
    versions, which may turn on others, so it goes on until none changes. Most batches need no second turn.
#}
{% macro _with_unsent_judged(stream, state, rules, batch) %}
    {% if not stream.inherited %}
        {{ return(batch) }}
    {% endif %}
    {% set latest = namespace(batch=batch) %}
    {% for _ in range(10000) %}
        {% set rows = tidemark._with_unsent_problems(stream, state, latest.batch.judged, rules.is_rebuild) %}
        {% set changed = 'select count(*) from (\n' ~ rows ~ '\n) as checked '
            ~ 'where _tidemark_was_lost <> _tidemark_is_lost' %}
        {% if not tidemark._value(changed, 'Count the changes whose unsent values alter their verdict.') %}
            {{ return(latest.batch) }}
        {% endif %}
        {% set staged = tidemark._work_table(
            stream.relation, 'restaged', rows, 'Mark the changes that have no value to take.'
        ) %}
        {% set verdicts = tidemark._change_verdicts(stream, state, dict(batch, changed=staged), rules) %}
        {% set latest.batch = tidemark._with_verdicts(stream, batch, verdicts) %}
    {% endfor %}
    {% do tidemark._fail(stream.subject, 'too many unsent values in one batch rest on each other. Set batch_size.') %}
{% endmacro %}
