{# The window of the next batch of changes, or none. #}
{% macro _next_changes(stream, state, bound, is_first) %}
    {# A hold met after the first batch is another runner's, and blocks this one too. #}
    {% if not is_first and (state.hold or not tidemark._is_before(stream, state.checkpoint, bound.to)) %}
        {{ return(none) }}
    {% elif state.hold and state.hold.reason == 'retracted' and tidemark._offers_retracted_changes(stream, state) %}
        {{ return(none) }}
    {% endif %}

    {% set to = state.checkpoint if bound.to is none else tidemark._window_end(stream, state, bound) %}
    {% set end = tidemark._find_gap(stream, state, bound, to) %}
    {% set overlap = is_first and stream.settings.lookback is not none and state.checkpoint is not none %}
    {% set late = is_first and bound.late %}
    {% if end.to == state.checkpoint and not (overlap or late or end.gap or state.hold) %}
        {{ return(none) }}
    {% endif %}
    {% set window = tidemark._window(
        after=state.checkpoint,
        overlap=overlap,
        floor=state.resync_position if overlap else none,
        to=end.to,
        gap=end.gap,
        is_last=bound.to is none or end.to == bound.to
    ) %}
    {{ return(tidemark._with_late_changes(stream, window, late) if late else window) }}
{% endmacro %}


{% macro _with_late_changes(stream, window, late) %}
    {% do tidemark._require_spelled_alike(stream, tidemark._read(stream, tidemark._window(to=window.to))) %}
    {{ return(dict(
        window,
        rows=tidemark._conformed(stream, tidemark._read(stream, window)) ~ '\nunion all\nselect * from ' ~ late.table,
        late_rows=late.rows
    )) }}
{% endmacro %}


{% macro _window_end(stream, state, bound) %}
    {# A held window keeps its end, so that rows arriving behind it do not make it a new batch. #}
    {% set held_to = state.hold.held_to if state.hold else none %}
    {% set kept = none if held_to is none else tidemark._lower_of(stream, held_to, bound.to) %}
    {% if kept is not none %}
        {{ return(kept) }}
    {% endif %}
    {% if stream.settings.batch_size %}
        {% set waiting = tidemark._read(stream, tidemark._window(after=state.checkpoint, to=bound.to)) %}
        {% set end = tidemark._value(
            tidemark._pick_position(stream, waiting, skip=stream.settings.batch_size - 1), 'Find where the batch ends.'
        ) %}
        {{ return(tidemark._moved(stream, bound.to, end)) }}
    {% endif %}
    {{ return(bound.to) }}
{% endmacro %}


{# Whether the source still offers every change that a retraction holds. Until it does not, nothing is read. #}
{% macro _offers_retracted_changes(stream, state) %}
    {% set held = 'from ' ~ stream.quarantine ~ ' as held where held._tidemark_batch = ' ~ state.hold.batch %}
    {% set window = tidemark._window(
        start=tidemark._value(tidemark._pick_position(stream, 'select * ' ~ held), 'Find the first of them.'),
        to=state.hold.held_to
    ) %}
    {% set offers = 'select 1 from (' ~ tidemark._conformed(stream, tidemark._read(stream, window))
        ~ ') as offered where offered._tidemark_problem is null' %}
    {% set is_keyless = tidemark._any('is_implied', stream, 'held') %}
    {% set mended %}
        select (
            select count(*) {{ held }} and not {{ is_keyless or 'false' }} and not exists (
                {{ offers }}
                and {{ tidemark._match(stream.identity, 'offered', 'held') }}
                and {{ tidemark._same(stream.place + stream.content, 'offered', 'held') }}
            )
        )
        {%- if is_keyless %} + (
            select count(*) {{ held }} and {{ is_keyless }} and not exists (
                {{ offers }}
                and {{ tidemark._any('is_implied', stream, 'offered') }}
                and {{ tidemark._match(stream.version + stream.place, 'offered', 'held') }}
            )
        )
        {%- endif %} as mended
    {% endset %}
    {{ return(tidemark._value(mended, 'See whether the source has mended what was retracted.') == 0) }}
{% endmacro %}
