{% macro batches(stream) %}
    {{ return(tidemark._ledger_behind(stream)) }}
{% endmacro %}
