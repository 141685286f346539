{% macro live(stream) %}
    {{ return(tidemark._call('live', stream, none, tidemark._live_rows(stream, 'true'))) }}
{% endmacro %}
