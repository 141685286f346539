{% macro show(stream, batch=none) %}
    {% set report = tidemark._batch_report(stream, batch) %}
    {% do tidemark._print_lines(tidemark._batch_lines(report)) %}
    {{ return(report) }}
{% endmacro %}
