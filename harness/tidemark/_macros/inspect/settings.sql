{# By the id of each stream, its meta.tidemark with the project's defaults. #}
{% macro _settings_by_stream() %}
    {% set settings = {} %}
    {% for node in tidemark._stream_nodes() %}
        {% do settings.update({node.unique_id: tidemark._given_settings(node)}) %}
    {% endfor %}
    {{ return(settings) }}
{% endmacro %}
