{% macro in_changed_groups(stream, groups) %}
    {% set names = [groups] if groups is string else groups %}
    {% set groups = groups if groups is mapping else dict(zip(names, names)) if names is sequence else {} %}
    {% if not groups or groups.values() | reject('string') | list %}
        {% do tidemark._fail('model ' ~ model.name, 'in_changed_groups takes the columns that the model groups by: '
            ~ "a name, a list, or names with their SQL, as in {'day': 'cast(measured_at as date)'}.") %}
    {% endif %}

    {% do config(pre_hook='{{ tidemark._clear_changed_groups() }}', post_hook='{{ tidemark._record_progress() }}') %}
    {{ return(tidemark._is_in_changed_groups(stream, groups) if tidemark._is_being_built() else 'true') }}
{% endmacro %}
