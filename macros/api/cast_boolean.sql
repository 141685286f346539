{% macro cast_boolean(column, alias=none, true_values=none, false_values=none, nulls=none) %}
    {% set trues = tidemark._one_or_many(true_values) or ['true', 't', 'yes', 'y', 'on', '1'] %}
    {% set falses = tidemark._one_or_many(false_values) or ['false', 'f', 'no', 'n', 'off', '0'] %}
    {% for word in trues if word | lower in falses | map('lower') %}
        {% do tidemark._fail(none, 'the cast of ' ~ column ~ " has '" ~ word
            ~ "' in both true_values and false_values.") %}
    {% endfor %}
    {% set value %}
        case lower({{ tidemark._trimmed(column) }})
            {%- for word in trues + falses %}
            when lower({{ tidemark._literal(word) }}) then {{ 'true' if word in trues else 'false' }}
            {%- endfor %}
        end
    {% endset %}
    {{ return(tidemark._checked_cast(column, alias, nulls, value | trim, 'one of ' ~ (trues + falses) | join(', '))) }}
{% endmacro %}
