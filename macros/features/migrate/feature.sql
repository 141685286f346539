{# A new key, version, cursor or partition for a stream, with its history kept. #}
{% macro _migration() %}
    {{ return({'outcomes': {'migrated': {'rewrites_rows': true}}}) }}
{% endmacro %}
