{% macro batches(stream) %}
    {{ return(tidemark._beside(stream, '__batches')) }}
{% endmacro %}
