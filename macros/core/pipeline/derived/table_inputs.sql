{#
    An input that keeps no journal: a table, view, seed, snapshot or source. Only a fingerprint tells whether it has
    changed, and not where. That takes a scan, so it has no position until _fingerprinted gives it one.
#}
{% macro _table_input(name, relation_name) %}
    {{ return({
        'name': name, 'position': none, 'scanned': relation_name,
        'position_as_read': tidemark._unchanged_fingerprint,
        'lag': tidemark._rows_if_changed,
    }) }}
{% endmacro %}


{% macro _fingerprinted(input) %}
    {{ return(dict(input, position=tidemark._fingerprint_of(input.scanned)) if input.get('scanned') else input) }}
{% endmacro %}


{# A text that changes with a relation's columns and rows. It begins with the number of those, and a colon. #}
{% macro _fingerprint_of(relation) %}
    {% set columns = tidemark._query_columns('select * from ' ~ relation) %}
    {% set checksum = tidemark._value(
        'select ' ~ tidemark._checksum(tidemark._row_hash(columns)) ~ ' from ' ~ relation, 'Fingerprint an input.'
    ) | string %}
    {% set shape = columns | map(attribute='sql') | list + columns | map(attribute='type') | list %}
    {{ return(checksum.split(':')[0] ~ ':' ~ local_md5(shape | join(',') ~ checksum)[:12]) }}
{% endmacro %}


{# No lock holds it still. If it was being loaded again with the same rows, the model may have read only some. #}
{% macro _unchanged_fingerprint(input) %}
    {{ return(input.position if input.position == tidemark._fingerprint_of(input.scanned) else none) }}
{% endmacro %}


{% macro _rows_if_changed(input, since) %}
    {% set now = tidemark._fingerprint_of(input.scanned) if since else since %}
    {{ return(0 if now == since else now.split(':')[0] | int) }}
{% endmacro %}
