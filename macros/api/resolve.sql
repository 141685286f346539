{% macro resolve(stream, decision, by, note, as_change=false, batch=none, dry_run=false) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {{ return(tidemark._decide(stream, tidemark._signature(stream, by, note), decision, as_change, batch, dry_run)) }}
{% endmacro %}
