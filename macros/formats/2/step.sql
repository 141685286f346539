{# Format 2 checks that a change of type loses no value. #}
{% macro _to_format_2(stream) %}
    {% set stored = tidemark._stored(stream) %}
    {% do tidemark._warn_of_lost_values(stream, stored) if tidemark._unchecked_columns(stored.journal) %}
    {{ return([]) }}
{% endmacro %}
