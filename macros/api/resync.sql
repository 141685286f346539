{% macro resync(
    stream, relation=none, by=none, note=none, position=none, delete_gone=false, including_oldest=false, force=false
) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {% do tidemark._require_own_source(stream, 'resync') %}
    {% set signature = tidemark._signature(stream, by, note) %}
    {% if delete_gone and relation is none and position is none %}
        {{ return(tidemark._sweep(stream, signature, including_oldest, force)) }}
    {% elif relation is none or delete_gone or including_oldest or force %}
        {% do tidemark._fail(stream.subject, 'give resync either a relation, with its position; or delete_gone, '
            ~ 'with including_oldest and force.') %}
    {% endif %}
    {{ return(tidemark._resync(stream, signature, tidemark._named_relation(stream, relation), position)) }}
{% endmacro %}
