{# The name of each stream, by its id. #}
{% macro _stream_names() %}
    {% set streams, names = tidemark._stream_nodes(), {} %}
    {% for node in streams %}
        {% do names.update({node.unique_id: tidemark._name_among(node, streams)}) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
