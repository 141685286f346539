{% macro bitemporal(stream) %}
    {#
        dbt keeps one change per key per run.
        Each belief is its own key here, so dbt inserts them all, and a hook closes them.
    #}
    {% do config(
        strategy='tidemark.__beliefs',
        unique_key='_tidemark_belief',
        pre_hook='{{ tidemark._prepare_beliefs() }}',
        post_hook=['{{ tidemark._close_beliefs() }}', '{{ tidemark._record_progress() }}']
    ) %}
    {% do config(tidemark._engine().snapshot_config) if not execute and tidemark._engine().snapshot_config %}
    {% set opened, marker = tidemark._open_for_reading(stream), tidemark._following_marker('history', stream) %}
    {{ return(tidemark._history_query(opened, marker) if opened else 'select * from ' ~ stream ~ ' ' ~ marker) }}
{% endmacro %}
