{#
    Where the stream stands, by its ledger. Read it under the lock.
      batch, next_batch   the newest row's number, and that of the next
      checkpoint
      hold, is_decided    the ledger row of the batch that is held, or none; and whether a person has answered it
      outdated, outdated_at, doubts       see outdated/finding.sql
      now                 the time of the next row
      resync_batch, resync_position       of the last resync
      old_logic_to        the last batch that another version of the model made
      last_applied, last_corrected, last_set_aside        the last batch with such rows; none spares looking for them
      last_operation      the last batch that is not routine
      audit               the audit's newest record (see audits.sql), or {}
      format_version      the newest in the ledger
      layout, outcome     of the newest row
      saved_query, saved_version, saved_rows      only `with_saved`: what that table holds. It then says the version
    and what the features declare.
#}
{% macro _state(stream, with_saved=false) %}
    {% set clock, strategy = tidemark._sql('clock'), tidemark._engine().commit %}
    {% set after_newest = tidemark._sql('later', 'newest.recorded_at', strategy.tick, 'second') %}
    {% set version = 'saved_version' if with_saved else tidemark._literal(stream.settings.transform_version) %}
    {# Each column costs time, but the ledger of an earlier format lacks some of these. #}
    {% set needed = ['batch', 'held_batch', 'outcome', '_layout', '_outdated', '_outdated_at', '_doubts'] %}
    {% set listed = stream.listed.get(stream.ledger | string, []) | map(attribute='column_name') | list %}
    {% set query %}
        with
        {%- if with_saved %}
        saved as (
            select max(query) as saved_query, max(transform_version) as saved_version, count(*) as saved_rows
            from {{ stream.saved_query }}
        ),
        {%- endif %}
        totals as (
            select
                max(batch) as newest_batch,
                max(case when outcome = 'resynced' then batch end) as resync_batch,
                max(case when outcome = 'decided' then incident end) as decided_incident,
                max(case when transform_version <> {{ version }} then batch end) as old_logic_to,
                max(case when rows_applied > 0 then batch end) as last_applied,
                max(case when rows_corrected > 0 then batch end) as last_corrected,
                max(case when rows_quarantined > 0 or rows_retracted > 0 then batch end) as last_set_aside,
                max(case when not {{ tidemark._outcome_that('is_routine') }} then batch end) as last_operation,
                {%- for name, aggregate in tidemark._declared('state').items() %}
                {{ aggregate }} as {{ name }},
                {%- endfor %}
                max(format_version) as newest_format
            from {{ '(select own.*, saved.saved_version from ' ~ stream.ledger ~ ' as own cross join saved) as joined'
                if with_saved else stream.ledger }}
        )

        select
            totals.*{{ ', saved.*' if with_saved }},
            newest.cursor_to as checkpoint,
            resync.cursor_to as resync_position,
            {%- if stream.has_audits %}
            (select kept._baseline from {{ stream.audits }} as kept order by kept.checked_at desc limit 1) as audit,
            {%- endif %}
            {# Strictly rising, whatever the clock does. -#}
            {{ tidemark._time_text('greatest(' ~ clock ~ ', coalesce(' ~ after_newest ~ ', ' ~ clock ~ '))') }} as now,
            newest.{{ '*' if needed | reject('in', listed) | list else needed | join(', newest.') }}
        from totals{{ ' cross join saved' if with_saved }}
        left join {{ stream.ledger }} as newest on totals.newest_batch = newest.batch
        left join {{ stream.ledger }} as resync on totals.resync_batch = resync.batch
    {% endset %}
    {% set row = tidemark._row(query, 'Read where the stream stands.') %}
    {% set state = dict(
        dict((row.items() | list)[:(row | list).index('now') + 1]),
        batch=row.batch,
        held_batch=row.held_batch,
        format_version=row.newest_format,
        layout=row.get('_layout'),
        outcome=row.outcome,
        outdated=row.get('_outdated'),
        outdated_at=tidemark._iso_text(row['_outdated_at']) if row.get('_outdated_at') else none,
        doubts=fromjson(row.get('_doubts') or '{}')
    ) %}
    {% set hold = tidemark._ledger_row(stream, state.held_batch) if state.held_batch else none %}
    {{ return(dict(
        state,
        next_batch=(state.batch or 0) + strategy.ledger_rows + 1,
        audit=fromjson(state.get('audit') or '{}'),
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
