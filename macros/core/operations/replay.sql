{# Judges quarantined rows again, those of one `batch` or all. The checkpoint and any hold stay as they are. #}
{% macro _replay(opened, signature, batch, dry_run, sql=none) %}
    {% set state = tidemark._state(opened) %}
    {% do tidemark._require_replayable(opened, state, batch) %}
    {% set aside = tidemark._rows_to_replay(opened, batch) %}
    {% set facts = {'replayed': aside.rows, 'accepted': 0, 'still_quarantined': 0, 'from_quarantine': 0} %}
    {% if not aside.rows %}
        {{ return(tidemark._conclude(
            opened, 'UNCHANGED: no row waits in quarantine.' ~ tidemark._left_by_replay(opened),
            dict(facts, batch=none), dry_run
        )) }}
    {% endif %}

    {% set stream = tidemark._with_todays_query(opened, sql) %}
    {% do tidemark._require_same_source(stream, state) %}
    {# Only now, since the audit drops the stream's work tables. #}
    {% set table = tidemark._work_table(stream.relation, 'aside', aside.query) %}
    {% set replay = tidemark._mode(stream).replay(stream, state, table) %}
    {% set counts = replay.batch.counts %}
    {% do facts.update({
        'accepted': counts.rows_applied + counts.rows_stale,
        'still_quarantined': counts.rows_quarantined,
        'from_quarantine': tidemark._value('select count(*) from ' ~ replay.copies),
    }) %}

    {# The ledger is not to take it for an extract. #}
    {% set writes = tidemark._publish(stream, state, dict(replay.batch, extract=none, published_at=none), dict(
        tidemark._hold_fields(state.hold), outcome='replayed', refers_to=batch, cursor_to=state.checkpoint,
        explanation=tidemark._replay_in_words(facts), **signature
    )) if facts.accepted or facts.still_quarantined != facts.replayed else [] %}
    {% do tidemark._save_query(stream) if writes and sql and not dry_run %}
    {% set recorded = none if dry_run else tidemark._commit(stream, state, writes) %}

    {% set summary = ('Dry run: ' if dry_run else '') ~ ('REPLAYED ' if writes else 'UNCHANGED: ')
        ~ tidemark._replay_in_words(facts) ~ '.'
        ~ (' The source no longer has ' ~ tidemark._count(facts.from_quarantine) ~ ' of them, judged as the model '
            ~ 'gave them then.' if facts.from_quarantine else '')
        ~ tidemark._left_by_replay(stream) %}
    {{ return(tidemark._conclude(stream, summary, dict(facts, batch=recorded.batch if recorded else none), dry_run)) }}
{% endmacro %}


{% macro _require_replayable(stream, state, batch) %}
    {% if not tidemark._mode(stream).replay %}
        {% do tidemark._fail(stream.subject, 'it is derived, and needs no replay: after a change to its query or '
            ~ 'checks, its next run works out every row again.') %}
    {% elif state.hold and state.hold.reason in ('retracted', 'rewound') %}
        {% do tidemark._fail(stream.subject, 'it is held as ' ~ state.hold.reason ~ ', so it is not settled which rows '
            ~ 'count. Decide on that first: see `tidemark show ' ~ stream.name ~ '`.') %}
    {% elif batch is none %}
        {{ return(none) }}
    {% endif %}

    {% set row = tidemark._ledger_row(stream, batch) %}
    {% set cause = {
        'held': 'it was held, not published. Decide on a hold with resolve.',
        'backfilled': 'it is a backfill. Run that again, with the same id.',
    }.get(row.outcome, none if row.rows_quarantined else 'it quarantined no row.') %}
    {% do tidemark._fail(stream.subject, 'batch ' ~ batch ~ ' cannot be replayed: ' ~ cause) if cause %}
{% endmacro %}


{# The stream with the model's query as it is now. An operation cannot compile that, so it is given or was saved. #}
{% macro _with_todays_query(opened, sql) %}
    {% set stream = tidemark._under_logic(opened, sql) if sql else opened %}
    {% set sql = sql or tidemark._saved_sql_if_current(stream) %}
    {% set run = 'Run `dbt run --select ' ~ tidemark._selector(stream.node) ~ '` first' %}
    {% if not sql %}
        {% do tidemark._fail(stream.subject, 'its query has changed since it last ran. ' ~ run
            ~ ', or use the command `tidemark replay`, which compiles it.') %}
    {% endif %}
    {% set query, policy = tidemark._query(stream, sql), stream.node.unrendered_config.get('on_schema_change') %}
    {% set changes = tidemark._column_changes(stream.columns, query.columns) %}
    {% set unfit = changes.widened + changes.retyped + (changes.added if policy != 'ignore' else [])
        + (changes.removed if policy != 'append_new_columns' else []) %}
    {% if unfit %}
        {% do tidemark._fail(stream.subject, 'its columns have changed since it last ran: '
            ~ unfit | map(attribute='name') | join(', ') ~ '. ' ~ run ~ '.') %}
    {% endif %}
    {{ return(tidemark._with_columns(stream, stream.columns, query)) }}
{% endmacro %}


{# In a source that has started over, a position is another row's. #}
{% macro _require_same_source(stream, state) %}
    {% set bound = tidemark._bound(stream, state, tidemark._mode(stream).cuts_anywhere) %}
    {% set audit = tidemark._audit(stream, state, bound) %}
    {% set rewound = audit.is_suspect and tidemark._behind_checkpoint(stream, state, bound, audit).rewound %}
    {% do tidemark._fail(stream.subject, 'its source has started over: ' ~ rewound
        ~ '. Run the model, and decide on the hold that follows.') if rewound %}
{% endmacro %}


{#
    How many quarantined `rows` still count, and a `query` for those to judge. It lacks the ones of a batch that
    was retracted, unless that was then accepted after all.
#}
{% macro _rows_to_replay(stream, batch) %}
    {% set open %}
        from {{ stream.quarantine }}
        where
            _tidemark_reason <> 'held' and not {{ tidemark._was_replayed(stream.ledger, '_tidemark_batch') }}
            and _tidemark_batch not in (select batch from {{ stream.ledger }} where outcome = 'backfilled')
            {{- ' and _tidemark_batch = ' ~ batch if batch is not none }}
    {% endset %}
    {{ return({
        'rows': tidemark._value('select count(*) ' ~ open),
        'query': 'select * ' ~ open ~ ' and not ' ~ tidemark._was_retracted(stream.ledger, '_tidemark_batch'),
    }) }}
{% endmacro %}


{% macro _replay_in_words(facts) %}
    {% set others = facts.replayed - facts.accepted - facts.still_quarantined %}
    {{ return(
        tidemark._count(facts.replayed, 'row') ~ ': ' ~ tidemark._count(facts.accepted) ~ ' accepted, '
        ~ tidemark._count(facts.still_quarantined) ~ ' still in quarantine'
        ~ (', ' ~ tidemark._count(others) ~ ' overtaken or no longer in the model' if others > 0 else '')
    ) }}
{% endmacro %}


{% macro _left_by_replay(stream) %}
    {% set rows = tidemark._value('select count(*) from ' ~ stream.quarantine ~ ' where _tidemark_batch in '
        ~ '(select batch from ' ~ stream.ledger ~ " where outcome = 'backfilled')") %}
    {{ return(' Left out: ' ~ tidemark._count(rows, 'row') ~ ' of backfills, which a repeat of each judges again.'
        if rows else '') }}
{% endmacro %}
