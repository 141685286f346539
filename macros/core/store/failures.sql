{#
    A run that fails or is skipped cannot say so itself. The package's on-run-end hook leaves a small table beside the
    stream instead, which the next good run sees in the catalog that it reads anyway, and drops. It holds only a time
    and the run's id, since an error's message may quote a row or a credential.
#}

{% macro _failure_mark(relation) %}
    {% set stem = tidemark._shortened(relation.identifier, tidemark._engine().longest_name - '___failing' | length) %}
    {{ return(tidemark._beside(relation.incorporate(path={'identifier': stem}), '__failing', prefix='_')) }}
{% endmacro %}


{# The hook. It sends nothing unless a stream has failed. #}
{% macro _mark_failures(results) %}
    {% for result in results if result.status in ('error', 'skipped') %}
        {% set node = graph.nodes.get(result.node.unique_id) %}
        {% do tidemark._mark_failure(node) if node and node.config.materialized == 'incremental_versioned' %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{# An error here would keep the user's own hooks from running, so it does nothing where it could not write. #}
{% macro _mark_failure(node) %}
    {% if tidemark._reads_a_sample() or not tidemark._has_engine() %}
        {{ return(none) }}
    {% endif %}
    {# It may have failed for a name that the adapter refuses. #}
    {% set alias = tidemark._shortened(node.alias, tidemark._engine().longest_name) %}
    {% set table = tidemark._relation_of(dict(node, alias=alias)) %}
    {% if tidemark._is_disposable() and tidemark._obstacle_to_writing(table) %}
        {{ return(none) }}
    {% endif %}
    {% set mark = tidemark._failure_mark(table) %}
    {% set may_create = tidemark._sql('may_create', mark, node.alias) %}
    {% if may_create and not tidemark._value(may_create) %}
        {{ return(none) }}
    {% endif %}
    {% do tidemark._execute(
        'create table if not exists ' ~ mark ~ ' as select '
            ~ tidemark._literal(tidemark._iso_text(run_started_at), tidemark._type('text')) ~ ' as failed_at, '
            ~ tidemark._literal(invocation_id, tidemark._type('text')) ~ ' as run_id'
    ) %}
    {% do adapter.commit() %}
{% endmacro %}


{# At the end of a good run. _stored has noted whether there is a mark. #}
{% macro _forget_failure(stream) %}
    {% set mark = tidemark._memory().pop('_tidemark_failed_' ~ stream.relation, none) %}
    {% do tidemark._execute('drop table if exists ' ~ mark, 'It fails no longer.') if mark %}
{% endmacro %}
