{# A row, with `problem` and `detail`, for each way in which the stream's own tables disagree. #}
{% macro _imbalances(stream) -%}
    {%- set text = tidemark._type('text') -%}
    {%- set batch = "'batch ' || " ~ tidemark._cast('batch', 'text') -%}
    {%- set every_column = stream.row | reject('in', stream.key) | list + stream.order[-1:] -%}
    {%- set last_removal = tidemark._value(
        'select max(batch) from ' ~ stream.ledger ~ ' where ' ~ tidemark._outcome_that('hides_up_to')
    ) or 0 -%}

    with differences as (
        {{ tidemark._differences(
            stream.key,
            every_column,
            tidemark._state_from_journal(stream),
            'select * from ' ~ tidemark._states(stream) ~ ' as key_state'
        ) }}
    ),

    ledger as (
        select
            ledger.*,
            lag(cursor_to) over (order by batch) as previous_checkpoint,
            lag(recorded_at) over (order by batch) as previous_time
        from {{ stream.ledger }} as ledger
    ),
    {%- if stream.cursor %}

    -- The positions of an earlier cursor may not even be of this one's type.
    moves as (
        select
            batch,
            outcome,
            case when batch > since then cursor_to end as cursor_to,
            case when batch > since then previous_checkpoint end as previous_checkpoint
        from ledger
        cross join ({{ tidemark._cursor_since(stream) }}) as cursor_change
    ),
    {%- endif %}

    stored as (
        select
            _tidemark_batch as batch,
            count(case when _tidemark_verdict in ('applied', 'corrected') then 1 end) as rows_applied,
            count(case when _tidemark_verdict = 'stale' then 1 end) as rows_stale,
            count(case when _tidemark_verdict = 'retracted' then 1 end) as rows_retracted,
            count(case when _tidemark_verdict is null then 1 end) as rows_quarantined
        from (
            select _tidemark_batch, _tidemark_verdict from {{ stream.journal }}
            union all
            select _tidemark_batch, null from {{ stream.quarantine }}
        ) as stored_rows
        group by _tidemark_batch
    )

    select
        case
            when _tidemark_difference = 'duplicate' then 'a key has several rows'
            else 'the table disagrees with the journal'
        end as problem,
        cast(
            {{ tidemark._key_text(stream) }} || ' is ' || _tidemark_difference
            || coalesce(' in ' || _tidemark_columns, '')
            as {{ text }}
        ) as detail
    from differences
    {%- if stream.tombstones %}

    union all

    select 'a row is in the wrong table', cast({{ tidemark._key_text(stream) }} as {{ text }})
    from (
        select {{ tidemark._list(stream.key) }} from {{ stream.table }} where _tidemark_deleted
        union all
        select {{ tidemark._list(stream.key) }} from {{ stream.tombstones }} where not _tidemark_deleted
    ) as misplaced
    {%- endif %}

    union all

    select 'the counts do not add up', {{ batch }}
    from ledger
    where rows_read is distinct from rows_applied + rows_stale + rows_duplicate + rows_quarantined

    union all

    select
        'the ledger does not count the rows that are stored',
        'batch ' || {{ tidemark._cast('coalesce(ledger.batch, stored.batch)', 'text') }}
    from ledger
    full outer join stored on ledger.batch = stored.batch
    where
        {%- for verdict in ['applied', 'stale', 'retracted', 'quarantined'] %}
        {{ 'or ' if not loop.first }}case
            when ledger.batch < {{ last_removal }} then ledger.rows_{{ verdict }} < stored.rows_{{ verdict }}
            else ledger.rows_{{ verdict }} is distinct from coalesce(stored.rows_{{ verdict }}, 0)
        end
        {%- endfor %}
    {%- if last_removal %}

    union all

    select 'the ledger does not count the rows that are stored', 'before batch {{ last_removal }}'
    from (
        select
            sum(ledger.rows_applied + ledger.rows_stale + ledger.rows_retracted + ledger.rows_quarantined)
            - sum(ledger.rows_removed) as counted,
            sum(stored.rows_applied + stored.rows_stale + stored.rows_retracted + stored.rows_quarantined) as found
        from ledger
        left join stored on ledger.batch = stored.batch
        where ledger.batch <= {{ last_removal }}
    ) as totals
    where counted <> coalesce(found, 0)
    {%- endif %}

    union all

    select 'the batch does not follow on from the one before', {{ batch }}
    from ledger
    where cursor_from is distinct from previous_checkpoint or recorded_at <= previous_time
    {%- if stream.cursor %}

    union all

    select distinct 'the checkpoint fell without a recorded cause', {{ batch }}
    from ({{ stream.positions.falls(stream) }}) as fallen
    where outcome not in ('retracted', 'resynced')
    {%- endif %}
{%- endmacro %}


{% macro _key_text(stream) %}
    {% set parts = [] %}
    {% for column in stream.key %}
        {% do parts.append('coalesce(' ~ tidemark._as_text(column) ~ ", 'NULL')") %}
    {% endfor %}
    {{ return(parts | join(" || ', ' || ")) }}
{% endmacro %}
