{# A work table that other runs can read. It lies beside its owner, and its name tells which run made it, and when. #}
{% macro _lasting_work_table(owner, name, run=none) %}
    {% set identifier = tidemark._work_prefix(owner) ~ (run or tidemark._run_stamp()) ~ '_' ~ name %}
    {{ return(tidemark._beside(owner.incorporate(path={'identifier': identifier}))) }}
{% endmacro %}


{# Another run's may be in use, so they are swept only after some days, and never while a claim may rest on them. #}
{% macro _drop_lasting_work_tables(owner, sweep) %}
    {% set prefix, own = tidemark._work_prefix(owner), tidemark._lasting_work_table(owner, '').identifier %}
    {% set abandoned = prefix ~ (run_started_at - modules.datetime.timedelta(days=3)).strftime('%Y%m%d') %}
    {% for name in tidemark._table_names(owner) if name.startswith(own) or (sweep and prefix <= name < abandoned) %}
        {% set table = tidemark._beside(owner.incorporate(path={'identifier': name})) %}
        {% do tidemark._execute(tidemark._sql('drop_table', table), 'Drop a work table.') %}
    {% endfor %}
{% endmacro %}


{% macro _work_prefix(owner) %}
    {{ return('_' ~ tidemark._shortened(owner.identifier | lower, 48) ~ '__work_') }}
{% endmacro %}


{% macro _run_stamp() %}
    {{ return(run_started_at.strftime('%Y%m%d') ~ '_' ~ invocation_id[:8]) }}
{% endmacro %}


{% macro _run_stamp_pattern() %}
    {{ return('[0-9]{8}_[0-9a-f]{8}') }}
{% endmacro %}
