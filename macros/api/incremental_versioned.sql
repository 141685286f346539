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
    {% do tidemark._apply_grants(stream) if config.get('grants') %}
    {% do persist_docs(stream.table, model) %}

    {% set reads_all = not tidemark._reads_a_sample() %}
    {% set manifests = tidemark._manifests_with(stream, '_corrected_at') if stream.cursor and reads_all else [] %}
    {% do batches.extend(tidemark._follow_corrected_loads(stream, manifests, storage.renewed)) if manifests %}

    {% set state = tidemark._state(stream) %}
    {% set consumed = tidemark._consume(stream, state) if reads_all else [] %}
    {% do tidemark._keep_history(stream) if stream.settings.keep_history and reads_all %}
    {% do tidemark._store_result(stream, tidemark._state(stream) if consumed else state, batches + consumed) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do tidemark._give_warnings() %}

    {{ return({'relations': stream.relations}) }}
{% endmaterialization %}
