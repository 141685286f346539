{% macro in_window(cursor, bounds=none, manifest=none, partition=none) %}
    {% set scan = {} %}
    {% for name, given in {'cursor': cursor, 'partition': partition}.items() if name == 'cursor' or given is not none %}
        {% set expressions = [given] if given is string else given %}
        {% if expressions is not sequence or not expressions or expressions | reject('string') | list %}
            {% do tidemark._fail('model ' ~ model.name, 'in_window takes the ' ~ name
                ~ " as SQL text, or a list of them, as in in_window('seq'"
                ~ (", partition='shard')." if name == 'partition' else ').')) %}
        {% endif %}
        {% do scan.update({'expressions' if name == 'cursor' else name: expressions | list}) %}
    {% endfor %}
    {# Straight after a table, Spark would read `where (true)` as an alias with a list of columns. #}
    {{ return('((true ' ~ tidemark._marker('window', dict(
        scan, bounds=bounds | string if bounds else none, manifest=manifest | string if manifest else none
    )) ~ '))') }}
{% endmacro %}
