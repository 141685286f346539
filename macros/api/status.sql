{% macro status(stream) -%}
    ({{ tidemark._status(tidemark._beside(stream), tidemark.batches(stream)) }})
{%- endmacro %}
