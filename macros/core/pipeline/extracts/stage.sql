{% macro _stage_extract(stream, rows, window) %}
    {% set batch = tidemark._batch(stream, rows, window) %}
    {% set scopes = [tidemark._scope_of_extract(stream, batch)]
        if stream.scope and window.scopes is none else window.scopes %}
    {% set staged = tidemark._as_extract(
        stream,
        dict(batch, window=dict(window, scopes=scopes)),
        none if scopes is none else tidemark._keys_in_scope(stream, scopes)
    ) %}
    {{ return(tidemark._with_doubt_of_retracted(stream, staged) if scopes and stream.cursor else staged) }}
{% endmacro %}


{# The batch with its `extract`. With neither a cursor nor a position of its own, its digest is its position. #}
{% macro _as_extract(stream, batch, in_scope) %}
    {% set window = batch.window %}
    {% set extract = dict(
        tidemark._digest(stream, batch.staged),
        flaws=none if stream.cursor else tidemark._flaws(stream, batch.staged),
        unreadable=window.unreadable_rows or 0,
        taken_at=batch.published_at or window.extracted_at,
        in_scope=in_scope
    ) %}
    {% set position = extract.digest if window.to is none and not stream.cursor else window.to %}
    {{ return(dict(batch, extract=extract, window=dict(window, to=position))) }}
{% endmacro %}


{# The rows that it left live; of a partial one, the changes that it made. #}
{% macro _stage_retracted_extract(stream, state, published) %}
    {% set rows = tidemark._valid_rows(stream, stream.journal, '_tidemark_batch = ' ~ published.batch) if stream.scope
        else tidemark._valid_rows(stream, stream.table, 'not _tidemark_deleted') %}
    {% set window = tidemark._window(
        to=published.cursor_to, unreadable_rows=published.copy_unreadable, scopes=[] if stream.scope else none
    ) %}
    {{ return(tidemark._as_recorded(tidemark._stage_extract(stream, rows, window), published)) }}
{% endmacro %}
