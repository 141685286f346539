{# The name of each stream, by its id. #}
{% macro _stream_names() %}
    {% set streams, names = tidemark._stream_nodes(), {} %}
    {% for node in streams %}
        {% do names.update({node.unique_id: tidemark._name_among(node, streams)}) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# For each stream that has renamed_from, the id that it had, by the id that it has. #}
{% macro _former_ids() %}
    {% set ids = {} %}
    {% for node in tidemark._stream_nodes() %}
        {% set name = tidemark._settings(node)[0].renamed_from %}
        {% do ids.update({node.unique_id: 'model.' ~ node.package_name ~ '.' ~ name}) if name %}
    {% endfor %}
    {{ return(ids) }}
{% endmacro %}
