{% macro resync(stream, relation, by, note, position=none) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {% do tidemark._require_own_source(stream, 'resync') %}
    {% set signature = tidemark._signature(stream, by, note) %}
    {{ return(tidemark._resync(stream, signature, tidemark._named_relation(stream, relation), position)) }}
{% endmacro %}
