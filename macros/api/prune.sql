{% macro prune(stream, by, note, before, dry_run=false) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {{ return(tidemark._prune(stream, tidemark._signature(stream, by, note), before | string, dry_run)) }}
{% endmacro %}
