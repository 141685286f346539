{#
    A query for the keys of a log that are out of date, by `cause`: how many were `found`, `since` which batch, whether
    one `is_new` in the batch `number`, and a `part` of the source that one is in. A `latent` row harms no live row yet.
#}
{% macro _outdated_by_log(stream, batch, number, since) -%}
    {%- set told = tidemark._list(stream.key + stream.place | reject('in', stream.key) | list, 'aside')
        ~ ', aside._tidemark_batch, aside._tidemark_deleted, stored._tidemark_deleted as _tidemark_was_deleted' -%}
    {%- set quarantined -%}
        select {{ told }}, {{ tidemark._harm_of_quarantined(stream) }} as _tidemark_cause
        from (
            select
                kept.*,
                kept._tidemark_batch in (
                    select ledger.batch from {{ stream.ledger }} as ledger where ledger.outcome = 'backfilled'
                ) as _tidemark_is_backfilled,
                (
                    select coalesce(max(ledger.batch), 0) from {{ stream.ledger }} as ledger
                    where ledger.outcome = 'resynced' or ledger.decision = 'new_cursor'
                ) as _tidemark_restart
            from {{ stream.quarantine }} as kept
            where
                {{ tidemark._is_awaiting(stream, 'kept') }} and {{ tidemark._none_null(stream.key, 'kept') }}
                and kept._tidemark_batch >= (
                    select coalesce(max(ledger.batch), 0) from {{ stream.ledger }} as ledger
                    where ledger.outcome = 'resynced' and ledger.decision is null
                )
        ) as aside
        left join {{ tidemark._states(stream) }} as stored on {{ tidemark._match(stream.key, 'stored', 'aside') }}
    {%- endset -%}
    select
        _tidemark_cause as cause,
        count(*) as found,
        min(_tidemark_batch) as since,
        max(_tidemark_batch) = {{ number }} as is_new,
        {{ 'min(' ~ tidemark._position_text(stream.dividers) ~ ')' if stream.dividers
            else tidemark._cast('null', 'text') }} as part
    from (
        select
            suspect.*,
            row_number() over (
                partition by {{ tidemark._list(stream.key) }}
                order by
                    _tidemark_cause = 'latent', _tidemark_batch desc,
                    {{ tidemark._list(stream.cursor, suffix=' desc nulls last') }}
            ) as _tidemark_age
        from (
            select * from {{ tidemark._apart(quarantined) }} as quarantined
            {%- if tidemark._can_come_back(stream) %}
            union all
            select {{ told }}, 'came_back' as _tidemark_cause
            {{ tidemark._after_their_delete(stream, since or number) }}
            {%- endif %}
        ) as suspect
        where _tidemark_cause is not null
    ) as aged
    -- A key that came back and went again is rightly deleted.
    where _tidemark_age = 1 and not coalesce(_tidemark_deleted and _tidemark_was_deleted, false)
    group by _tidemark_cause
    order by _tidemark_cause
{%- endmacro %}


{# What the quarantined row `aside` says of its key's `stored` row. NULL if it is older, or only repeats it. #}
{% macro _harm_of_quarantined(stream) -%}
    {%- set is_home = tidemark._same(stream.home, 'aside', 'stored') -%}
    {%- set in_part = tidemark._same(stream.dividers, 'aside', 'stored') -%}
    {%- set is_newer = is_home ~ ' and ' ~ tidemark._version_is(stream, 'aside', '>', 'stored') -%}
    {%- set is_older = is_home ~ ' and ' ~ tidemark._version_is(stream, 'aside', '<', 'stored') -%}
    {%- set is_ordered = in_part ~ ' and stored._tidemark_batch > aside._tidemark_restart' -%}
    case
        when stored._tidemark_batch is null then 'latent'
        when {{ is_newer }} then
            case
                when stored._tidemark_deleted then 'latent'
                when aside._tidemark_problem is null then 'unranked'
                else 'invalid'
            end
        when
            aside._tidemark_is_backfilled
            or case
                when {{ is_ordered }} and {{ tidemark._position_is(stream, 'aside', '<', 'stored') }} then true
                when {{ is_ordered }} and {{ tidemark._position_is(stream, 'aside', '>', 'stored') }} then false
                else aside._tidemark_batch < stored._tidemark_batch
            end
            or {{ tidemark._only_repeats(stream) }}
            then null
        when {{ is_older }} then
            case when stored._tidemark_deleted and aside._tidemark_problem is null then 'came_back' end
        when aside._tidemark_problem is not null then case when not stored._tidemark_deleted then 'invalid' end
        when not {{ is_home }} then 'moved'
        when not {{ in_part }} then 'unranked'
        when {{ tidemark._same(stream.cursor, 'aside', 'stored') }} then 'rewritten'
        else 'tied'
    end
{%- endmacro %}


{# Where the version is the cursor, a later row is never a lower one. #}
{% macro _can_come_back(stream) %}
    {{ return(stream.version and stream.flags and stream.version != stream.cursor) }}
{% endmacro %}


{#
    FROM and WHERE for the entries `aside` that were read after their key's `stored` delete, and are below every version
    that it had before: its versions have started over. One above the lowest is an ordinary late row, and so is any in a
    log that is out of order.
#}
{% macro _after_their_delete(stream, since) -%}
    {%- set earlier = 'select 1 from ' ~ stream.journal ~ ' as earlier where '
        ~ tidemark._match(stream.key, 'earlier', 'stored') ~ ' and earlier._tidemark_batch <= stored._tidemark_batch'
        ~ ' and not coalesce(' ~ tidemark._position_is(stream, 'earlier', '>', 'stored') ~ ', false)' -%}
    from ({{ tidemark._entries(stream) }} and entry._tidemark_batch >= {{ since }}) as aside
    inner join {{ tidemark._tombstones(stream) }} as stored on {{ tidemark._match(stream.key, 'stored', 'aside') }}
    where
        not {{ tidemark._any('is_implied', stream, 'stored') or 'false' }}
        and aside._tidemark_batch >= stored._tidemark_batch
        and aside._tidemark_batch not in (
            select logged.batch from {{ stream.ledger }} as logged where logged.outcome = 'backfilled'
        )
        and {{ tidemark._same(stream.dividers, 'aside', 'stored') }}
        and {{ tidemark._position_is(stream, 'aside', '>', 'stored') }}
        and exists ({{ earlier }} and not earlier._tidemark_deleted)
        and not exists ({{ earlier }} and {{ tidemark._version_is(stream, 'earlier', '<=', 'aside') }})
        and not exists ({{ tidemark._overtaken_entries(
            stream, "(entry._tidemark_verdict = 'stale' or entry._tidemark_batch >= " ~ since ~ ')'
        ) }})
{%- endmacro %}


{# Whether a few stale entries already show that the log is out of order. Then no key can count as having come back. #}
{% macro _is_seen_out_of_order(stream) %}
    {% set query = tidemark._overtaken_entries(stream, "entry._tidemark_verdict = 'stale' limit 100") ~ '\nlimit 1' %}
    {{ return(tidemark._row(query, 'See whether the log is out of order.')) }}
{% endmacro %}


{#
    A query that has rows if the log is out of order: it has given a lower version of a key after a higher one, and no
    delete of that key explains it. To spare joining all entries, `tried` ends the query for the lower ones.
#}
{% macro _overtaken_entries(stream, tried) -%}
    {%- set from_log -%}
        {{ tidemark._entries(stream) }}
        and entry._tidemark_batch not in (
            select logged.batch from {{ stream.ledger }} as logged where logged.outcome in ('backfilled', 'resynced')
        )
    {%- endset -%}
    select 1 as found
    from ({{ from_log }} and {{ tried }}) as late
    inner join ({{ from_log }}) as ahead on {{ tidemark._match(stream.key + stream.dividers, 'ahead', 'late') }}
    where
        ahead._tidemark_batch <= late._tidemark_batch
        and {{ tidemark._position_is(stream, 'ahead', '<', 'late') }}
        and {{ tidemark._version_is(stream, 'ahead', '>', 'late') }}
        and not exists (
            select 1 from {{ stream.journal }} as gone
            where
                {{ tidemark._match(stream.key, 'gone', 'late') }} and gone._tidemark_deleted
                and {{ tidemark._version_is(stream, 'gone', '>', 'late') }}
        )
{%- endmacro %}
