{# Finding a stream, and opening it as it is stored. #}

{% macro _stream_nodes() %}
    {{ return(graph.nodes.values() | selectattr('config.materialized', 'equalto', 'incremental_versioned') | list) }}
{% endmacro %}


{# The stream with this name, or behind this ref(). #}
{% macro _find_stream(wanted) %}
    {% set nodes = tidemark._stream_nodes() %}
    {% if wanted is string %}
        {% for node in nodes if wanted in (node.unique_id, node.unique_id.split('.', 2)[2])
            or (wanted == node.name and node.version == node.latest_version) %}
            {{ return(tidemark._stream(node, tidemark._relation_of(node))) }}
        {% endfor %}
    {% else %}
        {# Under --defer the ref() lies in another schema, so the name alone has to do. #}
        {% set named = nodes | selectattr('alias', 'equalto', wanted.identifier) | list %}
        {% for node in named | selectattr('schema', 'equalto', wanted.schema) | list or named %}
            {{ return(tidemark._stream(node, wanted)) }}
        {% endfor %}
    {% endif %}

    {% set name = wanted if wanted is string else wanted.identifier %}
    {% set names = nodes | map(attribute='name') | sort %}
    {% do tidemark._fail(none, "'" ~ name ~ "' is not a model with materialized='incremental_versioned'."
        ~ (tidemark._suggestion(name, names) or ' Streams: ' ~ (names | join(', ') or 'none') ~ '.')) %}
{% endmacro %}


{#
    A stream as it is stored, for everything but its own run. `lock` is 'exclusive', 'shared' or none.
    One that has not been built is refused, unless it is `optional`: then `is_built` tells.
#}
{% macro _open_stream(wanted, lock='shared', optional=false) %}
    {% set declared = tidemark._find_stream(wanted) %}
    {% do tidemark._lock(declared.table, shared=lock == 'shared') if lock %}

    {% set stored = tidemark._stored(declared) %}
    {% if not (stored.ledger and stored.table) %}
        {% do tidemark._fail(declared.subject, 'it has not been built in ' ~ declared.table.schema ~ '. Run `dbt run '
            ~ '--select ' ~ declared.name ~ '` first; with --empty, that reads nothing.') if not optional %}
        {{ return(declared) }}
    {% endif %}

    {% do tidemark._require_readable(declared, stored) %}
    {% do tidemark._finish_commit(declared, stored) if lock %}
    {% set stream = tidemark._with_columns(dict(declared, is_built=true), tidemark._stored_columns(stored)) %}
    {% do tidemark._require_same_layout(stream) %}
    {{ return(stream) }}
{% endmacro %}


{# The opened stream, or none where there is nothing to see: while parsing, in a unit test, or before it is built. #}
{% macro _open_for_reading(relation) %}
    {% if not tidemark._is_stored(relation) %}
        {{ return(none) }}
    {% endif %}
    {% set stream = tidemark._open_stream(relation, lock=none, optional=true) %}
    {{ return(stream if stream.is_built else none) }}
{% endmacro %}


{# Whether a ref() stands for a table, as it does not while dbt parses, or in a unit test. #}
{% macro _is_stored(relation) %}
    {{ return(execute and '__dbt__cte__' not in relation | string) }}
{% endmacro %}
