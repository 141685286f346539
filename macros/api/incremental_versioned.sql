{% materialization incremental_versioned, default %}
    {% set declared = tidemark._under_logic(tidemark._stream(model, this), sql) %}
    {% do tidemark._keep_statements() %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% do tidemark._lock(declared.table) %}
    {% do tidemark._at('before_writing', declared) %}
    {% do tidemark._at('before_run', declared) %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do tidemark._run_header(config.get('sql_header')) %}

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
    {% do batches.extend(tidemark._at('before_reading', stream, storage.renewed) | sum(start=[])) if reads_all %}

    {% set state = tidemark._state(stream) %}
    {% set read = tidemark._consume_audited(stream, state) if reads_all else {'state': state, 'batches': []} %}
    {% do tidemark._at('after_run', stream) if reads_all %}
    {% do tidemark._store_result(stream, read.state, batches + read.batches) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do tidemark._give_warnings() %}

    {{ return({'relations': stream.relations}) }}
{% endmaterialization %}
