{# A work table that other runs can read. It lies beside its owner, and its name tells which run made it, and when. #}
{% macro _lasting_work_table(owner, name, run=none) %}
    {% set identifier = tidemark._work_prefix(owner) ~ (run or tidemark._run_stamp()) ~ '_' ~ name %}
    {{ return(tidemark._beside(owner.incorporate(path={'identifier': identifier}))) }}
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
