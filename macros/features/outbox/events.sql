{#
    The events of the batches above `after`, up to `up_to`, in the order of `ordinal`. `event` is a CloudEvent on
    one line. `stream` is an opened stream, or the name of one.
#}
{% macro _events(stream, after, up_to) -%}
    {%- set stream = tidemark._open_stream(stream, lock=none) if stream is string else stream -%}
    {{ tidemark._as_events(
        stream, tidemark._announced_changes(stream, after, up_to), tidemark._announced_erasures(stream, after, up_to)
    ) }}
{%- endmacro %}


{# A subquery of the keys that those batches erased, or none. #}
{% macro _announced_erasures(stream, after, up_to) -%}
    {%- set erasures = tidemark._outbox(stream).erasures -%}
    {{ return(
        '(select batch, recorded_at, event_key from ' ~ erasures ~ ' inner join ' ~ stream.ledger
        ~ ' on batch = _tidemark_batch where batch > ' ~ after ~ ' and batch <= ' ~ up_to ~ ')'
        if tidemark._columns_of(erasures) else none
    ) }}
{%- endmacro %}


{#
    One row for each key and batch, `_tidemark_moment`, of which subscribers must hear: the batch changed the key's
    state, or withdrew an entry that had. The row is the state after it; with none, `_tidemark_deleted` is NULL.
#}
{% macro _announced_changes(stream, after, up_to) -%}
    {%- set key = tidemark._list(stream.key) -%}
    {%- set moment = tidemark._column('_tidemark_moment', 'integer') -%}
    {%- set withdrawn_batch = 'withdrawals._tidemark_withdraws' -%}
    {%- set withdrawn_id = tidemark._event_id(
        stream, withdrawn_batch, 'ledger.recorded_at', tidemark._key_json(stream, 'withdrawals')
    ) -%}

    with withdrawals as (
        select distinct {{ key }}, _tidemark_batch as _tidemark_moment, _tidemark_withdraws
        from {{ stream.journal }}
        where _tidemark_batch > {{ after }} and _tidemark_batch <= {{ up_to }} and _tidemark_withdraws is not null
    ),

    steps as (
        select {{ key }}, _tidemark_moment from {{ tidemark._touched(stream, after, up_to) }} as touched
        union all
        select distinct {{ key }}, _tidemark_withdraws from withdrawals where _tidemark_withdraws <= {{ after }}
    ),

    moments as (
        select {{ key }}, _tidemark_moment from steps
        union distinct
        select {{ key }}, _tidemark_moment - 1 from steps
    ),

    states as (
        {{ tidemark._highest(
            tidemark._entries_at(stream, 'moments'), stream.key + [moment], stream.order,
            tidemark._list(stream.row) ~ ', _tidemark_batch, _tidemark_moment'
        ) }}
    ),

    -- A state changes when another entry wins, or when a value that was not sent is filled from another one.
    compared as (
        select
            {%- for column in stream.row %}
            {{ 'steps' if column in stream.key else 'key_state' }}.{{ column.sql }},
            {%- endfor %}
            steps._tidemark_moment,
            not {{ tidemark._same(stream.order + stream.inherited, 'key_state', 'earlier') }} as _tidemark_is_change
        from steps
        left join states as key_state
            on {{ tidemark._match(stream.key + [moment], 'steps', 'key_state') }}
        left join states as earlier
            on
                {{ tidemark._match(stream.key, 'steps', 'earlier') }}
                and steps._tidemark_moment - 1 = earlier._tidemark_moment
    ),

    retractions as (
        select
            {{ tidemark._list(stream.key + [moment], 'withdrawals') }},
            {{ tidemark._sql(
                'joined', tidemark._cast(withdrawn_batch, 'text'), withdrawn_batch, "','"
            ) }} as _tidemark_withdrawn_batches,
            {{ tidemark._sql(
                'joined',
                'case when compared._tidemark_is_change then ' ~ tidemark._sql('json_string', withdrawn_id) ~ ' end',
                withdrawn_batch,
                "','"
            ) }} as _tidemark_withdrawn_events
        from withdrawals
        inner join compared
            on
                {{ tidemark._match(stream.key, 'withdrawals', 'compared') }}
                and withdrawals._tidemark_withdraws = compared._tidemark_moment
        inner join {{ stream.ledger }} as ledger on withdrawals._tidemark_withdraws = ledger.batch
        group by {{ tidemark._list(stream.key + [moment], 'withdrawals') }}
    )

    select
        {{ tidemark._list(stream.row + [moment], 'compared') }},
        retractions._tidemark_withdrawn_batches,
        retractions._tidemark_withdrawn_events
    from compared
    left join retractions on {{ tidemark._match(stream.key + [moment], 'compared', 'retractions') }}
    where
        compared._tidemark_moment > {{ after }}
        and (compared._tidemark_is_change or retractions._tidemark_withdrawn_events is not null)
{%- endmacro %}


{# Changes, shaped as those above, by which the batch `reset_batch` deletes every live row. #}
{% macro _changes_of_reset(stream, reset_batch) -%}
    select
        {{ tidemark._list(stream.columns) }},
        true as _tidemark_deleted,
        {{ reset_batch }} as _tidemark_moment,
        {{ tidemark._cast('null', 'text') }} as _tidemark_withdrawn_batches,
        {{ tidemark._cast('null', 'text') }} as _tidemark_withdrawn_events
    from ({{ tidemark._state_from_journal(stream) }}) as key_state
    where not _tidemark_deleted
{%- endmacro %}
