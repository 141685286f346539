{% macro migrate(stream, by, note, position=none, fill=none, dry_run=false, compiled_sql=none) %}
    {% set stream = tidemark._find_stream(stream) %}
    {% set signature = tidemark._signature(stream, by, note) %}
    {{ return(tidemark._migrate(stream, signature, position, fill, dry_run, compiled_sql)) }}
{% endmacro %}
