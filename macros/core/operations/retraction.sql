{# Retracts `batches`, ledger rows, newest first. #}
{% macro _retract(stream, signature, batches, dry_run) %}
    {% set numbers = batches | map(attribute='batch') | list %}
    {% set effect = tidemark._retraction_effect(stream, numbers) %}
    {% set rewinds = tidemark._is_newest(stream, tidemark._state(stream), batches[-1]) %}
    {% for published in batches | reverse if not dry_run %}
        {% do tidemark._retract_batch(stream, published, signature) %}
    {% endfor %}

    {% set summary = ('Dry run: retracting ' if dry_run else 'Retracting ')
        ~ ('batches ' if numbers | length > 1 else 'batch ')
        ~ numbers | join(', ') ~ ' withdraws ' ~ tidemark._count(effect.versions, 'version') ~ ': '
        ~ tidemark._count(effect.keys_restored, 'key') ~ ' back to an earlier version, '
        ~ tidemark._count(effect.keys_removed) ~ ' removed, '
        ~ tidemark._count(effect.keys_unaffected) ~ ' with a later change that stands.'
        ~ (' The checkpoint goes back to ' ~ tidemark._shown(batches[0].cursor_from)
            ~ ', and the rows are held for a decision.' if rewinds else '') %}
    {{ return(tidemark._conclude(stream, summary, dict(effect, batches=numbers, held=rewinds), dry_run)) }}
{% endmacro %}


{% macro _batches_to_retract(stream, batch, run_id) %}
    {% if (batch is none) == (run_id is none) %}
        {% do tidemark._fail(stream.subject, 'give either a batch or a run id to retract.') %}
    {% endif %}
    {% set wanted = 'run_id = ' ~ tidemark._literal(run_id) if batch is none
        else 'batch = ' ~ tidemark._ledger_row(stream, batch).batch %}
    {% set state, batches = tidemark._state(stream), [] %}
    {% for row in tidemark._ledger_rows(stream, wanted ~ ' and ' ~ tidemark._still_stands(stream))
        if row.outcome in ('published', 'backfilled', 'replayed', 'swept')
        and (row.rows_applied + row.rows_stale or tidemark._at('rows_outside_journal', stream, state, row.batch)) %}
        {% do batches.append(row) %}
    {% endfor %}

    {% if not batches and batch is none %}
        {% do tidemark._fail(stream.subject, 'run ' ~ tojson(run_id) ~ ' published nothing that still stands. '
            ~ stream.ledger ~ ' has the run_id of each batch.') %}
    {% elif not batches %}
        {% set row = tidemark._ledger_row(stream, batch) %}
        {% do tidemark._fail(stream.subject, 'batch ' ~ batch ~ ' cannot be retracted: ' ~ {
            'held': 'it was held, not published. Decide on a hold with resolve.',
            'rebuilt': 'it is a rebuild. Restore the model, and run with --full-refresh again.',
            'resynced': 'it is a resync. Resync again, from a good extract.',
        }.get(
            row.outcome,
            'it has been retracted already.' if row.rows_applied + row.rows_stale else 'it stored no version.'
        )) %}
    {% endif %}
    {% do tidemark._at('needs_history', stream, batches[0].batch - 1, 'batch ' ~ batches[0].batch
        ~ ' cannot be retracted: what it replaced has gone. Resync from a good extract, or send corrections.') %}
    {{ return(batches) }}
{% endmacro %}


{% macro _retraction_effect(stream, numbers) %}
    {% set is_withdrawn = '_tidemark_batch in (' ~ numbers | join(', ') ~ ')' %}
    {% set query %}
        with entries as (
            select
                _tidemark_batch,
                {{ tidemark._list(stream.key) }},
                row_number() over (
                    partition by {{ tidemark._list(stream.key) }}
                    order by {{ tidemark._list(stream.order, suffix=' desc') }}
                ) as _tidemark_rank
            from ({{ tidemark._entries(
                stream, keys='(select * from ' ~ stream.journal ~ ' where ' ~ is_withdrawn ~ ')'
            ) }}) as entry
        ),

        by_key as (
            select
                count(*) as standing,
                count(case when {{ is_withdrawn }} then 1 end) as withdrawn,
                {{ dbt.bool_or(is_withdrawn ~ ' and _tidemark_rank = 1') }} as loses_state
            from entries
            group by {{ tidemark._list(stream.key, 'entries') }}
        )

        select
            coalesce(sum(withdrawn), 0) as versions,
            count(case when loses_state and withdrawn < standing then 1 end) as keys_restored,
            count(case when withdrawn = standing then 1 end) as keys_removed,
            count(case when withdrawn > 0 and not loses_state then 1 end) as keys_unaffected
        from by_key
    {% endset %}
    {{ return(tidemark._row(query)) }}
{% endmacro %}


{# Whether nothing has been consumed since this ledger row. #}
{% macro _is_newest(stream, state, published) %}
    {% set last = tidemark._last_consumed(stream) %}
    {{ return(
        last is not none and last.batch == published.batch and state.checkpoint == published.cursor_to
        and published.batch > tidemark._value(tidemark._cursor_since(stream))
    ) }}
{% endmacro %}


{# Withdraws a batch's entries. If it was the newest, the checkpoint goes back and its rows are held. #}
{% macro _retract_batch(stream, published, signature) %}
    {% set mode, state = tidemark._mode(stream), tidemark._state(stream) %}
    {% set rewinds = tidemark._is_newest(stream, state, published) %}
    {# A later batch that is held already may replace this one, whatever is decided. #}
    {% set holds = rewinds and not (state.hold and mode.reads_past_holds) %}
    {% set incident = state.hold.incident if state.hold and state.hold.reason == 'retracted' else state.next_batch %}

    {% set withdrawal = tidemark._first(tidemark._at('withdraw_batch', stream, state, published))
        or tidemark._withdrawal_of_batch(stream, state, published) %}
    {% set record = tidemark._record(stream, state, dict(
        dict(signature, **withdrawal.fields),
        outcome='retracted',
        refers_to=published.batch,
        transform_version=published.transform_version,
        cursor_to=published.cursor_from if rewinds else state.checkpoint,
        **({'reason': 'retracted', 'incident': incident} if holds else {})
    )) %}
    {% set writes = withdrawal.writes + [tidemark._replace(stream, state.next_batch), record] %}

    {% if holds %}
        {% set after = tidemark._state_after(state, record.row) %}
        {% set evidence = mode.judge(
            tidemark._as_if(stream, state.next_batch, writes), after, mode.stage_retracted(stream, state, published)
        ) %}
        {% do writes.extend(tidemark._hold(stream, after, evidence, {
            'reason': 'retracted', 'figures': 'batch ' ~ published.batch ~ ' was retracted', 'incident': incident,
        })) %}
    {% endif %}
    {% do tidemark._commit(stream, state, writes) %}
{% endmacro %}


{# What retracting the ledger row `published` does: its `writes` to the journal, and `fields` for the ledger. #}
{% macro _withdrawal_of_batch(stream, state, published) %}
    {% set withdrawal = tidemark._withdrawal(stream, state, '_tidemark_batch = ' ~ published.batch) %}
    {{ return({'writes': [withdrawal], 'fields': {'rows_retracted': withdrawal.entries}}) }}
{% endmacro %}
