{# The table of the stream that `relation` is still only a view of, or none. A view on a model here is no clone. #}
{% macro _viewed_stream(relation) %}
    {% set viewed = tidemark._viewed_table(relation) %}
    {% if not viewed or not tidemark._columns_of(tidemark._beside(viewed, '__batches')) %}
        {{ return(none) }}
    {% endif %}
    {% for node in tidemark._stream_nodes() if tidemark._is_same_relation(tidemark._relation_of(node), viewed) %}
        {{ return(none) }}
    {% endfor %}
    {{ return(viewed) }}
{% endmacro %}


{# The stream for reading: that of a clone has its origin's tables, and still its own `relation`. #}
{% macro _through_clone(stream) %}
    {% set origin = tidemark._viewed_stream(stream.relation) %}
    {{ return(dict(tidemark._stream(stream.node, origin), relation=stream.relation) if origin else stream) }}
{% endmacro %}


{# The ledger behind a ref(). #}
{% macro _ledger_behind(relation) %}
    {% set origin = tidemark._is_stored(relation) and tidemark._viewed_stream(tidemark._beside(relation)) %}
    {{ return(tidemark._beside(origin or relation, '__batches')) }}
{% endmacro %}


{# The table that a stream was cloned from, whether or not it has its own by now; or none. #}
{% macro _cloned_from(stream) %}
    {% set origin, record = tidemark._viewed_stream(stream.relation), tidemark._table(stream, 'cloned_from') %}
    {% if origin or not tidemark._columns_of(record) %}
        {{ return(origin) }}
    {% endif %}
    {% set origin, quote = tidemark._relation_of(tidemark._row('select * from ' ~ record)), tidemark._engine().quote %}
    {% set part = '(?:' ~ quote ~ '[^' ~ quote ~ ']+' ~ quote ~ '|\\w+)' %}
    {% if not tidemark._full_match(part ~ '(?:[.]' ~ part ~ '){1,2}', origin | string) %}
        {% do tidemark._fail(stream.subject, record ~ ' does not hold the name of a table. Clone the stream again.') %}
    {% endif %}
    {{ return(origin) }}
{% endmacro %}


{#
    Whether `snapshot` is the very table that production has, while the `stream` that it follows is this target's.
    dbt takes a `target_schema` as it is on every target. Without production's manifest, the schema's name must tell.
#}
{% macro _is_production_snapshot(stream, snapshot) %}
    {% if not snapshot.config.get('target_schema') %}
        {{ return(false) }}
    {% endif %}
    {% set own, there = tidemark._relation_of(stream.node), stream.node.get('defer_relation') %}
    {% if snapshot.get('defer_relation') %}
        {{ return(
            tidemark._is_same_relation(tidemark._relation_of(snapshot), tidemark._relation_of(snapshot.defer_relation))
            and there and not tidemark._is_same_relation(own, tidemark._relation_of(there))
        ) }}
    {% endif %}
    {% set origin = tidemark._cloned_from(dict(stream, relation=own)) %}
    {{ return(
        origin and (origin.database or '') == (snapshot.database or '') and target.schema not in snapshot.schema
    ) }}
{% endmacro %}
