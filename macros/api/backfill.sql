{% macro backfill(stream, relation, id, by, note, dry_run=false) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {% do tidemark._require_own_source(stream, 'backfill') %}
    {{ return(tidemark._backfill(stream, tidemark._signature(stream, by, note), relation, id, dry_run)) }}
{% endmacro %}
