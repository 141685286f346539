{#
    Whether a source of extracts has started over: nothing waits, and its newest extract is not one that was read.
    A digest is dear, so the one at the checkpoint is trusted unless the manifest now gives it another time.
#}
{% macro _unread_extract(stream, state, bound) %}
    {% if bound.to is not none %}
        {{ return(none) }}
    {% endif %}
    {% set at = state.hold.held_to if state.hold else state.checkpoint %}
    {% set position = at if tidemark._row(
        'select 1 as found from (' ~ tidemark._positions(stream, tidemark._window(start=at, to=at))
            ~ ') as source limit 1',
        'See that the source still has the last extract.'
    ) else tidemark._value(
        tidemark._pick_position(stream, tidemark._positions(stream, tidemark._should_be_read(stream, at)), 'desc'),
        'Find the newest that it has.'
    ) %}
    {% if position is none or (position == at and not stream.query.manifest) %}
        {{ return(none) }}
    {% endif %}

    {% set window = tidemark._window(start=position, to=position) %}
    {% set read = tidemark._ledger_rows(stream, 'copy_position = ' ~ tidemark._literal(position)) | last | default(
        none
    ) %}
    {% set behind = 'the checkpoint is ' ~ tidemark._shown(state.checkpoint) ~ ", but the source's extract "
        ~ tidemark._shown(position) %}
    {% if not read %}
        {{ return(none if position == at else behind ~ ' was never read') }}
    {% elif read.outcome == 'resynced' or (stream.scope and read.outcome == 'rebuilt')
        or read.transform_version != stream.settings.transform_version %}
        {{ return(none) }}
    {% elif position == at %}
        {% set listed_at = tidemark._row(tidemark._extracts(stream, window), 'Read its time.').extracted_at %}
        {% if not listed_at or (listed_at <= read.recorded_at if read.published_at else listed_at == read.copy_at) %}
            {{ return(none) }}
        {% endif %}
    {% endif %}

    {% set now = tidemark._digest(
        stream, '(' ~ tidemark._conformed(stream, tidemark._read(stream, window)) ~ ') as extract_row'
    ) %}
    {{ return(behind ~ ' is not the one that was read' if now.rows and now.digest != read.digest else none) }}
{% endmacro %}
