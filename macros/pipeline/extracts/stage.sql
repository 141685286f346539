{# Without a cursor, an extract's digest is its position. #}
{% macro _stage_extract(stream, rows, window) %}
    {% set batch = tidemark._batch(stream, rows, window) %}
    {% set extract = dict(
        tidemark._digest(stream, batch.staged),
        flaws=none if stream.cursor else tidemark._flaws(stream, batch.staged),
        unreadable=window.unreadable_rows or 0,
        taken_at=batch.published_at or window.extracted_at
    ) %}
    {% set position = extract.digest if window.to is none and not stream.cursor else window.to %}
    {{ return(dict(batch, extract=extract, window=dict(window, to=position))) }}
{% endmacro %}


{# The rows that it left live. #}
{% macro _stage_retracted_extract(stream, state, published) %}
    {% set rows = tidemark._valid_rows(stream, stream.table, 'not _tidemark_deleted') %}
    {% set window = tidemark._window(to=published.cursor_to, unreadable_rows=published.copy_unreadable) %}
    {{ return(tidemark._as_recorded(tidemark._stage_extract(stream, rows, window), published)) }}
{% endmacro %}
