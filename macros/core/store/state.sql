{#
    Where the stream stands, by its ledger. Read it under the lock.
      status              'not_started', 'ok' or 'held'
      batch, next_batch   the newest row's number, and that of the next
      checkpoint
      hold, is_decided    the ledger row of the batch that is held, or none; and whether a person has answered it
      now                 the time of the next row
      resync_batch, resync_position       of the last resync
      old_logic_to        the last batch that another version of the model made
      last_applied, last_corrected, last_set_aside        the last batch with such rows; none spares looking for them
      format_version      the newest in the ledger
    and what the features declare.
#}
{% macro _state(stream) %}
    {% set clock, strategy = tidemark._sql('clock'), tidemark._engine().commit %}
    {% set query %}
        with totals as (
            select
                max(batch) as batch,
                max(case when outcome = 'resynced' then batch end) as resync_batch,
                max(case when outcome = 'decided' then incident end) as decided_incident,
                max(
                    case when transform_version <> {{ tidemark._literal(stream.settings.transform_version) }}
                        then batch end
                ) as old_logic_to,
                max(case when rows_applied > 0 then batch end) as last_applied,
                max(case when rows_corrected > 0 then batch end) as last_corrected,
                max(case when rows_quarantined > 0 or rows_retracted > 0 then batch end) as last_set_aside,
                {%- for name, aggregate in tidemark._declared('state').items() %}
                {{ aggregate }} as {{ name }},
                {%- endfor %}
                max(format_version) as format_version
            from {{ stream.ledger }}
        )

        select
            totals.*,
            {{ tidemark._status_after('newest') }} as status,
            newest.cursor_to as checkpoint,
            newest.held_batch,
            resync.cursor_to as resync_position,
            {# Strictly rising, whatever the clock does. -#}
            {{ tidemark._time_text(
                'greatest(' ~ clock ~ ", coalesce(newest.recorded_at + interval '" ~ strategy.tick ~ "' second, "
                ~ clock ~ '))'
            ) }} as now
        from totals
        left join {{ stream.ledger }} as newest on totals.batch = newest.batch
        left join {{ stream.ledger }} as resync on totals.resync_batch = resync.batch
    {% endset %}
    {% set state = tidemark._row(query, 'Read where the stream stands.') %}
    {% set hold = tidemark._ledger_row(stream, state.held_batch) if state.held_batch else none %}
    {{ return(dict(
        state,
        next_batch=(state.batch or 0) + strategy.ledger_rows + 1,
        hold=hold,
        is_decided=hold is not none and hold.incident == state.decided_incident
    )) }}
{% endmacro %}


{# The state from which a second row of one commit follows on the first, `row`. #}
{% macro _state_after(state, row) %}
    {{ return(dict(
        state,
        batch=row.batch,
        next_batch=row.batch + 1,
        checkpoint=row.cursor_to,
        hold=state.hold if row.held_batch else none,
        now=tidemark._later(row.recorded_at, tidemark._engine().commit.tick)
    )) }}
{% endmacro %}


{% macro _status_after(ledger_row) -%}
    case
        when {{ ledger_row }}.batch is null then 'not_started'
        when {{ ledger_row }}.held_batch is null then 'ok'
        else 'held'
    end
{%- endmacro %}


{# The query behind tidemark.status. #}
{% macro _status(table, ledger) -%}
    select
        {{ tidemark._status_after('newest') }} as state,
        hold.reason,
        hold.explanation,
        newest.cursor_to as {{ tidemark._quote('cursor') }},
        newest.batch,
        newest.held_batch,
        coalesce(hold.incident = totals.decided_incident, false) as acknowledged,
        (select count(*) from {{ table }} where not _tidemark_deleted) as live_rows,
        coalesce(hold.rows_read, 0) as held_rows,
        (
            select {{ tidemark._cast('coalesce(sum(rows_quarantined), 0)', 'integer') }} from {{ ledger }} as counted
            where outcome <> 'held' and not {{ tidemark._was_replayed(ledger, 'counted.batch') }}
        ) as quarantined_rows,
        totals.checkpoint_moved_at,
        newest.recorded_at
    from (
        select
            max(batch) as batch,
            max(case when outcome = 'decided' then incident end) as decided_incident,
            max(case when cursor_to is distinct from cursor_from then recorded_at end) as checkpoint_moved_at
        from {{ ledger }}
    ) as totals
    left join {{ ledger }} as newest on totals.batch = newest.batch
    left join {{ ledger }} as hold on newest.held_batch = hold.batch
{%- endmacro %}
