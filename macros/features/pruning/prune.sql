{# Drops what was superseded before a time that a person gave. #}
{% macro _prune(stream, signature, before, dry_run) %}
    {% set state = tidemark._state(stream) %}
    {% set time = tidemark._time_before(stream, before, state.now) %}
    {% for limit in tidemark._limits_of_pruning(stream, state) if limit.time < time %}
        {% do tidemark._fail(stream.subject, limit.why ~ ' batch ' ~ limit.batch ~ '. ' ~ limit.fix
            ~ ', or prune before ' ~ limit.time ~ ' or earlier. Nothing was changed.') %}
    {% endfor %}

    {% set writes = tidemark._pruning_writes(stream, state, time, signature) %}
    {% set row = writes[-1].row if dry_run else tidemark._commit(stream, state, writes) %}
    {% set removed = tidemark._rows_by_relation(writes[:-1]) %}
    {% set summary = ('Dry run: would prune ' if dry_run else 'PRUNED ')
        ~ tidemark._count(removed.values() | sum, 'row') ~ ' superseded before ' ~ row.pruned_before ~ '.' %}
    {{ return(tidemark._conclude(
        stream,
        ([summary] + tidemark._removal_lines(removed)) | join('\n'),
        {'before': row.pruned_before, 'horizon': row.refers_to, 'removed': removed},
        dry_run
    )) }}
{% endmacro %}


{#
    The setting keep_history, at the end of a run. It stops short at a limit. Pruning reads the whole journal, so it
    waits for a twentieth of the period to be due, or a day.
#}
{% macro _keep_history(stream) %}
    {% set state, seconds = tidemark._state(stream), tidemark._seconds(stream.settings.keep_history) %}
    {% set last = tidemark._last_pruning(stream, state) %}
    {% set wanted = tidemark._later(state.now, -seconds) %}
    {% if last and wanted < tidemark._later(last.pruned_before, [seconds / 20, 86400] | min)
        or not tidemark._has_batches_to_prune(stream, last, wanted) %}
        {{ return(none) }}
    {% endif %}

    {% set time = ([wanted] + tidemark._limits_of_pruning(stream, state) | map(attribute='time') | list) | min %}
    {% if tidemark._has_batches_to_prune(stream, last, time) %}
        {% set signature = {'decided_by': 'keep_history', 'note': stream.settings.keep_history} %}
        {% do tidemark._commit(stream, state, tidemark._pruning_writes(stream, state, time, signature)) %}
    {% endif %}
{% endmacro %}


{% macro _has_batches_to_prune(stream, last, time) %}
    {% set type = tidemark._type('timestamp') %}
    {{ return(tidemark._value(
        'select count(*) from ' ~ stream.ledger ~ " where outcome not in ('pruned', 'claimed') and recorded_at < "
            ~ tidemark._literal(time, type)
            ~ (' and recorded_at >= ' ~ tidemark._literal(last.pruned_before, type) if last else ''),
        'Count the batches that have passed the horizon.'
    )) }}
{% endmacro %}


{#
    The writes of a pruning. The horizon never goes back. It has its `time` as a literal, the `last` batch before that,
    and the last `batch` of those that wrote to the journal.
#}
{% macro _pruning_writes(stream, state, time, signature) %}
    {% set time = [time, (tidemark._last_pruning(stream, state) or {}).get('pruned_before', time)] | max %}
    {% set literal = tidemark._literal(time, tidemark._type('timestamp')) %}
    {% set horizon = dict(tidemark._row(
        'select coalesce(max(batch), 0) as last, coalesce(max(case when ' ~ tidemark._entries_written()
            ~ ' > 0 then batch end), 0) as batch from ' ~ stream.ledger ~ ' where recorded_at < ' ~ literal,
        'Find the horizon.'
    ), time=literal) %}

    {% set own = [tidemark._superseded_entries(stream, state, horizon)]
        + tidemark._superseded_quarantine(stream, state, horizon) %}
    {% set removals = own + tidemark._superseded_downstream(stream, horizon) %}
    {{ return(removals | selectattr('rows') | list + [tidemark._record(stream, state, dict(
        signature,
        outcome='pruned', refers_to=horizon.batch, pruned_before=time, rows_removed=own | map(attribute='rows') | sum
    ))]) }}
{% endmacro %}
