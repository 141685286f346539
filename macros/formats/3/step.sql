{# Format 3 keeps tombstones in a table of their own. A table that is lost is restored with them by the next run. #}
{% macro _to_format_3(stream) %}
    {% set stored = tidemark._stored(stream) %}
    {% if not stored.table or tidemark._is_foreign(stored) %}
        {{ return([]) }}
    {% elif stored.tombstones %}
        {% do tidemark._require_unused(stream, stored) %}
    {% else %}
        {# By the ledger, since the model's settings may have changed with the upgrade. #}
        {% set key = tidemark._named_columns(
            'unique_key', fromjson(tidemark._stored_layout(stream)).unique_key, stored.table, []
        ) %}
        {% do tidemark._create_tombstones(dict(stream, key=key), stream.tombstones, is_empty=true) %}
    {% endif %}
    {% do tidemark._grant_reading(stream.tombstones, [stream.node.config.grants]) %}

    {% set removal, names = tidemark._remove(stream.table, '_tidemark_deleted'), tidemark._expressions(stored.table) %}
    {{ return([
        {
            'kind': 'append', 'name': 'tombstones', 'relation': stream.tombstones, 'names': names,
            'rows': 'select ' ~ names | join(', ') ~ ' from ' ~ stream.table ~ ' where _tidemark_deleted',
            'by': [tidemark._column('_tidemark_batch', 'integer')], 'why': 'Move the tombstones out of the table.',
        },
        removal,
    ] if removal.rows else []) }}
{% endmacro %}


{# An upgrade that was interrupted may have left that table, but has put nothing in it. #}
{% macro _require_unused(stream, stored) %}
    {% if stored.tombstones != stored.table or (load_cached_relation(stream.tombstones) or {}).type == 'view'
        or tidemark._row('select 1 as found from ' ~ stream.tombstones ~ ' limit 1', 'See that it is empty.') %}
        {% do tidemark._fail(stream.subject, 'this release keeps its tombstones in ' ~ stream.tombstones
            ~ ', which exists already. Drop or rename that, and run again. Nothing was changed.') %}
    {% endif %}
{% endmacro %}
