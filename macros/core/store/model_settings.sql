{# A model's settings over the defaults, and the problems with them. One that is wrong is left at its default. #}
{% macro _settings(node) %}
    {% set declared, settings, problems = tidemark._declared_settings(), tidemark._default_settings(), [] %}
    {% set own, given = tidemark._own_settings(node), tidemark._given_settings(node) %}
    {% if given is not mapping %}
        {% do problems.append("meta.tidemark is " ~ tojson(given) ~ ". Give a mapping, such as {'cursor': 'seq'}.") %}
        {% set own, given = {}, {} %}
    {% endif %}

    {% for name in settings if name in node.unrendered_config and name not in own %}
        {% do problems.append(name ~ " is set directly in config(), where it has no effect. "
            ~ "Move it into meta={'tidemark': {...}}.") %}
    {% endfor %}
    {% do settings.update(tidemark._valid_settings(given, problems)) %}

    {% set key = node.config.get('unique_key') %}
    {% set key_is_wrong = tidemark._expected_of_setting(declared.cursor, key) %}
    {% if key_is_wrong %}
        {% do problems.append('unique_key is ' ~ (tojson(key) if key else 'not set')
            ~ '. Give the column, or list of columns, that identifies a row.') %}
    {% endif %}
    {% do settings.update({'unique_key': none if key_is_wrong else key}) %}

    {% if tidemark._mode_rules(settings.mode).needs_cursor and given.get('cursor') is none %}
        {% do problems.append('cursor is not set. Give the column that rises as the source exposes changes.') %}
    {% endif %}
    {% for name, setting in declared.items() if settings[name] and settings.mode in setting.get('not_in', {}) %}
        {% do problems.append(name ~ " does not apply to mode '" ~ settings.mode ~ "', where "
            ~ setting.not_in[settings.mode] ~ '. Remove it.') %}
    {% endfor %}

    {% do settings.update({'gates': tidemark._gate_settings(settings, problems)}) %}
    {{ return((settings, problems)) }}
{% endmacro %}


{# What the user has written for a model, unchecked: its meta.tidemark, over the project's tidemark_defaults. #}
{% macro _given_settings(node) %}
    {% set own = tidemark._own_settings(node) %}
    {{ return(tidemark._over_project_defaults(node, own) if var('tidemark_defaults', none) else own) }}
{% endmacro %}
