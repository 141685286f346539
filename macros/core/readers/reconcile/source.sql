{#
    The stream against its own source as of the checkpoint, worked out from the source's rows and not from the journal.
    Returns a `query` like _differences, with _tidemark_explained_as where a difference is no fault:
      lagging    the source has moved on since the checkpoint
      set_aside  the source's row is in quarantine, or was rejected or retracted
      uncovered  the source no longer has what the row came from
    and a `note` on what could not be covered.
#}
{% macro _differences_from_source(stream, state) %}
    {% set stream = tidemark._with_saved_query(stream) %}
    {% if not stream.query or state.checkpoint is none %}
        {{ return(tidemark._uncovered(stream, 'nothing has been read from the source yet')) }}
    {% endif %}
    {% set stream = tidemark._ignoring(stream, state.audit.get('stamps', [])) %}
    {% set comparison = {
        'changes': tidemark._against_log, 'extracts': tidemark._against_extract, 'derived': tidemark._against_query,
    }[stream.mode](stream, state) %}
    {{ return(tidemark._through(
        'differences', stream, '(\n' ~ stream.query.sql ~ '\n) as model_rows', stream.query.returned, comparison
    )) }}
{% endmacro %}
