{% materialization incremental_versioned, default %}
    {% set placed = tidemark._placed_stream(model, this) %}
    {% do tidemark._keep_statements() %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% do tidemark._lock(placed.table) %}
    {# A hook may use the stream's table. #}
    {% do tidemark._arrived_stream(sql) if pre_hooks | selectattr('transaction') | list %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do tidemark._run_header(config.get('sql_header')) if config.get('sql_header') %}

    {% set settled = tidemark._as_settled(placed, sql) %}
    {% set declared = settled.stream or tidemark._arrived_stream(sql) %}
    {% set run = tidemark._through('before_result', declared, sql, tidemark._run(declared, sql, settled)) %}
    {% do tidemark._store_result(run.stream, run.state, run.batches) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do tidemark._give_warnings() %}

    {{ return({'relations': run.stream.relations}) }}
{% endmaterialization %}
