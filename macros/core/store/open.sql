{# Finding a stream, and opening it as it is stored. #}

{# The stream with this name, or behind this ref(). #}
{% macro _find_stream(wanted) %}
    {% if wanted is string %}
        {% set node = tidemark._stream_node(wanted) %}
        {{ return(tidemark._stream(node, tidemark._relation_of(node))) }}
    {% endif %}
    {% set node = tidemark._node_behind(wanted) %}
    {% if not node or node.config.materialized != 'incremental_versioned' %}
        {% do tidemark._fail(none, "'" ~ wanted.identifier ~ "' is not a model with "
            ~ "materialized='incremental_versioned'. Give the ref() of a stream.") %}
    {% endif %}
    {{ return(tidemark._stream(node, wanted)) }}
{% endmacro %}


{#
    A stream as it is stored, for everything but its own run. `lock` is 'exclusive', 'shared' or none.
    One that has not been built is refused, unless it is `optional`: then `is_built` tells, and `is_lost` whether
    something is stored all the same: the table has gone, or waits for a run.
#}
{% macro _open_stream(wanted, lock='shared', optional=false) %}
    {% set declared = tidemark._find_stream(wanted) %}
    {% set declared = declared if lock == 'exclusive' else tidemark._through('locate', declared) %}
    {% do tidemark._lock(declared.table, shared=lock == 'shared') if lock %}
    {% do tidemark._at('before_writing', declared) if lock == 'exclusive' %}

    {% set stored = tidemark._stored(declared) %}
    {% set awaited = tidemark._at('awaits_run', declared, stored) %}
    {% if awaited %}
        {% do tidemark._refuse_until_run(declared, awaited[0]) if not optional %}
        {{ return(dict(declared, is_lost=true)) }}
    {% endif %}

    {% set stored_by = tidemark._require_readable(declared, stored) if stored.ledger and stored.table else {} %}
    {% set is_earlier = stored_by.get('format') not in (none, tidemark._format_version()) %}
    {% do tidemark._refuse_foreign_table(declared) if stored_by and tidemark._is_foreign(stored) %}
    {% if not (stored_by and (stored.tombstones or is_earlier)) %}
        {% set is_lost = stored.ledger and tidemark._stored_layout(declared) %}
        {% if not optional %}
            {% set run = 'Run `dbt run --select ' ~ tidemark._selector(declared.node) ~ '`' %}
            {% do tidemark._fail(declared.subject,
                'its table ' ~ (declared.tombstones if stored.table else declared.table) ~ ' is missing. '
                    ~ run ~ ' to restore it from the journal.' if is_lost
                else 'it has not been built in ' ~ declared.table.schema ~ '. '
                    ~ run ~ ' first; with --empty, that reads nothing.') %}
        {% endif %}
        {{ return(dict(declared, is_lost=true if is_lost else false)) }}
    {% endif %}

    {% do tidemark._finish_commit(declared, stored) if lock and not tidemark._is_borrowed(declared) %}
    {% set stream = tidemark._with_columns(
        dict(declared, is_built=true, is_query_saved=stored.saved_query != [], has_audits=stored.audits != []),
        tidemark._stored_columns(stored)
    ) %}
    {% do tidemark._require_same_layout(stream, stored_by.layout) %}
    {% if lock != 'exclusive' %}
        {{ return(tidemark._read_in_format(stream, stored_by.format) if is_earlier else stream) }}
    {% endif %}
    {% set stream = tidemark._as_it_last_ran(stream) %}
    {% do tidemark._upgrade(stream) if is_earlier %}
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


{# Whether the stream's tables are another environment's, as under --defer or behind a clone. Those are only read. #}
{% macro _is_borrowed(stream) %}
    {{ return(
        not tidemark._is_same_relation(stream.table, tidemark._relation_of(stream.node))
        or (tidemark._is_disposable() and not tidemark._is_in_own_schema(stream.table))
    ) }}
{% endmacro %}


{% macro _refuse_until_run(stream, cause) %}
    {% do tidemark._fail(stream.subject, cause ~ '. Run `dbt run --select ' ~ tidemark._selector(stream.node)
        ~ '` first; with --empty, that reads nothing.') %}
{% endmacro %}
