{% macro in_window(cursor, bounds=none, manifest=none) %}
    {% set expressions = [cursor] if cursor is string else cursor %}
    {% if expressions is not sequence or not expressions or expressions | reject('string') | list %}
        {% do tidemark._fail(
            'model ' ~ model.name, "in_window takes the cursor as SQL text, or a list of them, as in in_window('seq')."
        ) %}
    {% endif %}
    {{ return('(true ' ~ tidemark._marker('window', {
        'expressions': expressions | list,
        'bounds': bounds | string if bounds else none,
        'manifest': manifest | string if manifest else none,
    }) ~ ')') }}
{% endmacro %}
