{% macro live(stream) %}
    {{ return(tidemark._live_rows(stream, 'true')) }}
{% endmacro %}
