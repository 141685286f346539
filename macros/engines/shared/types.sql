{# The columns after each pattern of `replacements` has been replaced in their types, also inside a nested type. #}
{% macro _with_types_replaced(columns, replacements) %}
    {% set replaced = [] %}
    {% for column in columns %}
        {% set type = namespace(name=column.type) %}
        {% for pattern, replacement in replacements.items() %}
            {% set type.name = modules.re.sub(pattern, replacement, type.name) %}
        {% endfor %}
        {% do replaced.append(tidemark._retyped(column, type.name)) %}
    {% endfor %}
    {{ return(replaced) }}
{% endmacro %}
