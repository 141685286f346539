{% macro replay(stream, by, note, batch=none, dry_run=false, compiled_sql=none) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {{ return(tidemark._replay(stream, tidemark._signature(stream, by, note), batch, dry_run, compiled_sql)) }}
{% endmacro %}
