{% macro reset(stream, by, note) %}
    {# Not opened, since a reset is the way out when settings and storage no longer fit. #}
    {% set stream = tidemark._find_stream(stream) %}
    {{ return(tidemark._reset(stream, tidemark._signature(stream, by, note))) }}
{% endmacro %}
