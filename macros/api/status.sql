{% macro status(stream=none) %}
    {% if stream is not none and stream is not string %}
        {% do tidemark._skip_static_analysis() %}
        {% set query = tidemark._status(tidemark._stream_behind(stream)) %}
        {% set is_empty = invocation_args_dict.get('empty') %}
        {{ return('(select * from (' ~ query ~ ') as status limit 0)' if is_empty else '(' ~ query ~ ')') }}
    {% elif model and model.resource_type in ('model', 'snapshot', 'test') %}
        {% do tidemark._fail(model.name, 'in a query, status takes the ref() of a stream.') %}
    {% endif %}
    {% for name in ([stream] if stream else tidemark._stream_nodes() | map(attribute='unique_id') | sort) %}
        {% do tidemark._print_lines(tidemark._status_lines(tidemark._status_report(name))) %}
    {% endfor %}
{% endmacro %}
