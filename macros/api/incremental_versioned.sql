{% materialization incremental_versioned, default %}
    {% set declared = tidemark._under_logic(tidemark._stream(model, this), sql) %}
    {% do tidemark._keep_statements() %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% do tidemark._lock(declared.table) %}
    {% do tidemark._at('before_writing', declared) %}
    {% do tidemark._at('before_run', declared) %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do tidemark._run_header(config.get('sql_header')) %}

    {% set run = tidemark._through('before_result', declared, sql, tidemark._run(declared, sql)) %}
    {% do tidemark._store_result(run.stream, run.state, run.batches) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do tidemark._give_warnings() %}

    {{ return({'relations': run.stream.relations}) }}
{% endmaterialization %}
