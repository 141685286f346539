{# How the core reaches what the features declare. core/features.sql has the kinds and the points. #}

{# All declarations of one kind, by name. They are gathered once for a node. #}
{% macro _declared(kind) %}
    {% set declared = tidemark._memory().setdefault('_tidemark_declared', {}) %}
    {% for feature_name, feature in ({} if declared else tidemark._features()).items() %}
        {% for part, entries in feature.items() if part != 'steps' %}
            {% do declared.setdefault(part, {}).update(entries) %}
        {% endfor %}
        {% for setting, owner in [(none, feature)] + feature.get('settings', {}).items() | list %}
            {% for point, step in owner.get('steps', {}).items() %}
                {% do declared.setdefault('steps', {}).setdefault(point, []).append((setting, step)) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(declared.get(kind, {})) }}
{% endmacro %}


{% macro _steps_at(point, stream) %}
    {% set steps = [] %}
    {% for setting, step in tidemark._declared('steps').get(point, []) if not setting or stream.settings[setting] %}
        {% do steps.append(step) %}
    {% endfor %}
    {{ return(steps) }}
{% endmacro %}


{# Runs the steps of a point, and returns those of their results that are not empty. #}
{% macro _at(point, stream) %}
    {% set results = [] %}
    {% for step in tidemark._steps_at(point, stream) %}
        {% set result = step(stream, *varargs) %}
        {% do results.append(result) if (result | trim if result is string else result) %}
    {% endfor %}
    {{ return(results) }}
{% endmacro %}


{# Hands its last argument from each step of a point to the next, and returns what has become of it. #}
{% macro _through(point) %}
    {% set arguments = varargs | list %}
    {% for step in tidemark._steps_at(point, arguments[0]) %}
        {% set result = step(*arguments) %}
        {% do arguments.pop() %}
        {% do arguments.append(result) %}
    {% endfor %}
    {{ return(arguments[-1]) }}
{% endmacro %}


{# A condition for the row `alias`: that of any step of the point. Empty if the stream has no such step. #}
{% macro _any(point, stream, alias) %}
    {% set conditions = tidemark._at(point, stream, alias, *varargs) %}
    {{ return('(' ~ conditions | join(' or ') ~ ')' if conditions else '') }}
{% endmacro %}
