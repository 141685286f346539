{# The var tidemark_defaults. dbt's own `+meta` cannot serve, since a model's meta.tidemark would replace it whole. #}

{# A model's `own` settings, with each default that its mode takes. A derived model counts as a derived stream. #}
{% macro _over_project_defaults(node, own) %}
    {% set is_stream = node.config.get('materialized') == 'incremental_versioned' %}
    {% if own is not mapping or not (is_stream or tidemark._is_follower(node)) %}
        {{ return(own) }}
    {% endif %}
    {% set declared, defaults, given = tidemark._declared_settings(), tidemark._project_defaults(), dict(own) %}
    {% set mode = (own.get('mode', defaults.get('mode')) or declared.mode.default) if is_stream else 'derived' %}
    {% for name, value in defaults.items() if mode | string not in declared[name].get('not_in', {}) %}
        {% if name not in own %}
            {% do given.update({name: value}) %}
        {% elif own[name] is false and declared[name].takes not in ('flag', 'period') %}
            {# A model cannot say none, which dbt 2 drops from its meta. #}
            {% do given.update({name: none}) %}
        {% elif value is mapping and own[name] is mapping %}
            {% do given.update({name: dict(value.items() | list + own[name].items() | list)}) %}
        {% endif %}
    {% endfor %}
    {{ return(given) }}
{% endmacro %}


{% macro _project_defaults() %}
    {% set subject, given, problems = 'var tidemark_defaults', var('tidemark_defaults', none) or {}, [] %}
    {% if given is not mapping %}
        {% do tidemark._fail(subject, 'it is ' ~ tojson(given) ~ ". Give a mapping, such as {audit: 6 hours}.") %}
    {% endif %}
    {% set valid = tidemark._valid_settings(given, problems) %}
    {% do tidemark._gate_settings(dict(tidemark._default_settings(), **valid), problems) %}
    {% do tidemark._fail_on(subject, problems) %}
    {{ return(valid) }}
{% endmacro %}


{# A model's `problems`, each of which starts with its setting's name. One with a default says where that is from. #}
{% macro _blaming_defaults(node, problems) %}
    {% set defaults, own, told = tidemark._project_defaults(), tidemark._own_settings(node), [] %}
    {% for problem in problems %}
        {% set name = problem.split(' ')[0] %}
        {% do told.append(problem ~ (
            ' The value comes from tidemark_defaults. To leave it out here, set ' ~ name ~ ' to false in this model.'
            if name in defaults and not (own is mapping and name in own) else ''
        )) %}
    {% endfor %}
    {{ return(told) }}
{% endmacro %}
