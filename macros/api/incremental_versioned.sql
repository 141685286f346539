{% materialization incremental_versioned, default %}
    {% set declared = tidemark._stream(model, this) %}
    {% do tidemark._keep_statements() %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% do tidemark._lock(declared.table) %}
    {% do tidemark._complete_clone(declared) %}
    {% do tidemark._rename_stream(declared) if declared.settings.renamed_from %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do tidemark._run_header(config.get('sql_header')) %}

    {% do tidemark._rename_columns(declared, sql) if declared.settings.renamed_columns %}
    {% set storage = tidemark._prepare_storage(
        declared, sql, should_full_refresh(), on_retyped=tidemark._outdate_derived_models
    ) %}
    {% set stream = storage.stream %}
    {% set batches = tidemark._rebuild(stream, storage.renewed) if storage.renewed else [] %}

    {# Before the batches, each of which commits: a table is never left without these. #}
    {% do create_indexes(stream.table) if storage.is_new %}
    {% for relation in stream.relations + [stream.saved_query] %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=true) %}
    {% endfor %}
    {% do persist_docs(stream.table, model) %}

    {% if not tidemark._reads_a_sample() %}
        {% set manifests = tidemark._corrected_manifests(stream.node) if stream.cursor else [] %}
        {% do batches.extend(tidemark._follow_corrected_loads(stream, manifests, storage.renewed)) if manifests %}
        {% do batches.extend(tidemark._consume(stream)) %}
        {% do tidemark._keep_history(stream) if stream.settings.keep_history %}
    {% endif %}
    {% do tidemark._store_result(stream, batches) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do tidemark._give_warnings() %}

    {{ return({'relations': stream.relations}) }}
{% endmaterialization %}
