{% macro retract(stream, by, note, batch=none, run_id=none, dry_run=false) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {% do tidemark._require_own_source(stream, 'retraction') %}
    {% set signature = tidemark._signature(stream, by, note) %}
    {{ return(tidemark._retract(stream, signature, tidemark._batches_to_retract(stream, batch, run_id), dry_run)) }}
{% endmacro %}
