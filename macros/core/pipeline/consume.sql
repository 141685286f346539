{#
    The pipeline, up to the `bound`: stage, judge, gate, then publish or hold. Returns the ledger rows that it wrote.
    Each batch but the last is committed here; the last commits with the model's post-hooks.
#}
{% macro _consume(stream, state, bound={}) %}
    {% set mode = tidemark._mode(stream) %}
    {% set run = namespace(state=state, batches=[]) %}

    {# Jinja has no while. A run that reaches this limit stops, and the next goes on. #}
    {% for step in range(100000) %}
        {% set window = mode.next_window(stream, run.state, bound, is_first=loop.first) %}
        {% if not window %}
            {{ return(run.batches) }}
        {% endif %}

        {% do tidemark._keep_statements() if not loop.first %}
        {% set recorded = tidemark._take(stream, mode, run.state, window) %}
        {% do run.batches.append(recorded) if recorded %}
        {% set is_held = recorded.held_batch if recorded else run.state.hold %}
        {% if window.is_last or (is_held and not mode.reads_past_holds) %}
            {{ return(run.batches) }}
        {% endif %}

        {% set run.state = tidemark._state_after_commit(stream, recorded, window) %}
    {% endfor %}
    {{ return(run.batches) }}
{% endmacro %}


{# Commits a batch, tells of it, and takes the lock again. Another runner may have come between. #}
{% macro _state_after_commit(stream, recorded, window) %}
    {% do tidemark._send() %}
    {% do adapter.commit() %}
    {% do log(
        'tidemark: ' ~ stream.name ~ ': ' ~ tidemark._summary([recorded]) ~ window.progress, info=true
    ) if recorded %}
    {% do tidemark._give_warnings() %}
    {% do tidemark._lock(stream.table) %}
    {{ return(tidemark._state(stream)) }}
{% endmacro %}


{# Takes one window through the pipeline. Returns its ledger row, or none if it brought nothing new. #}
{% macro _take(stream, mode, state, window) %}
    {% set staged = mode.stage(stream, window.rows or tidemark._conformed(stream, mode.read(stream, window)), window) %}
    {% if not stream.cursor and not state.hold and tidemark._was_judged(stream, state, staged.extract) %}
        {{ return(tidemark._commit(stream, state, [])) }}
    {% endif %}

    {% do tidemark._execute(tidemark._sql('prefer_indexes'), 'Look a small batch up by index.') %}
    {% set writes = tidemark._publish_or_hold(stream, state, mode.judge(stream, state, staged)) %}
    {% set recorded = tidemark._commit(stream, state, writes) %}
    {% do tidemark._execute(tidemark._sql('usual_costs'), "Plan the model's own query and hooks as usual.") %}
    {{ return(recorded) }}
{% endmacro %}


{% macro _publish_or_hold(stream, state, judged) %}
    {% set is_only_overlap = judged.window.overlap and judged.window.to == state.checkpoint and not judged.window.gap
        and judged.counts.rows_read == judged.counts.rows_duplicate and not judged.is_news %}
    {% if (tidemark._is_still_held(stream, state, judged) if state.hold else is_only_overlap or judged.is_repeat) %}
        {{ return([]) }}
    {% endif %}

    {% set batch = tidemark._gated(stream, state, judged) %}
    {% set fired = tidemark._first(batch.findings | selectattr('fired')) %}
    {% set failed = fired if fired and fired.reason == 'gap' else batch.doubt or fired %}
    {% if not failed %}
        {{ return(tidemark._publish(stream, state, batch)) }}
    {% endif %}
    {% set writes = tidemark._hold(stream, state, batch, failed) %}
    {% set is_older = state.hold and state.hold.format_version != tidemark._format_version() %}
    {{ return([] if is_older and tidemark._is_same_hold(stream, state.hold, writes[-1].row, batch) else writes) }}
{% endmacro %}


{#
    --full-refresh: reads again what was read, past the gates, publishes what differs into the `renewed` tables as
    corrections, and swaps those in. Returns the ledger row, if there is one, in a list.
#}
{% macro _rebuild(stream, renewed) %}
    {% set rebuilt, state = dict(stream, **renewed), tidemark._state(stream) %}
    {% if tidemark._is_held_as_rewound(stream, state) %}
        {% do tidemark._refuse_rebuild(stream, 'it is held as rewound, since ' ~ state.hold.explanation) %}
    {% endif %}
    {# What the source has lost is for a person to give up, so the run that follows holds it. #}
    {% set writes = tidemark._mode(stream).rebuild(rebuilt, state, to_checkpoint=tidemark._known_loss(stream, state))
        if state.batch and not tidemark._reads_a_sample() else [] %}
    {% set recorded = tidemark._commit(rebuilt, state, writes) %}
    {% do tidemark._swap_in_renewed(stream, renewed) %}
    {{ return([recorded] if recorded else []) }}
{% endmacro %}
