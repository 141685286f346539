{% macro scd2(history, columns) %}
    {% set names = [columns] if columns is string else columns %}
    {% if names is not sequence or not names or names | reject('string') | list %}
        {% do tidemark._fail(
            'model ' ~ model.name, 'scd2 takes the column, or list of columns, whose changes count.'
        ) %}
    {% endif %}
    {% do tidemark._skip_static_analysis() %}
    {% do config(tags=[tidemark._stretch_tag() ~ tojson(names | list)]) if not execute %}
    {{ return('(' ~ tidemark._stretches(history, names) ~ ')' if execute else history | string) }}
{% endmacro %}
