{% macro in_changed_groups(stream, groups, cursor=none) %}
    {% set groups = tidemark._groups(groups, 'in_changed_groups takes the columns that the model groups by') %}
    {% do config(
        pre_hook='{{ tidemark._clear_changed_groups() }}',
        post_hook=['{{ tidemark._conclude_groups() }}', '{{ tidemark._record_progress() }}']
    ) %}
    {% do tidemark._skip_static_analysis() %}
    {% set condition = tidemark._is_in_changed_groups(stream, groups, cursor) if tidemark._is_being_built()
        else 'true' %}
    {{ return(tidemark._call('groups', stream, groups, condition)) }}
{% endmacro %}
