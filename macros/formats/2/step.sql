{# Format 2 has more columns in its ledger, and checks that a change of type loses no value. #}
{% macro _to_format_2(stream) %}
    {% set stored = tidemark._stored(stream) %}
    {% for name, type in tidemark._ledger_columns().items() if name not in stored.ledger | map(attribute='name') %}
        {% do tidemark._alter(stream.ledger, 'add column ' ~ name ~ ' ' ~ tidemark._type(type)) %}
    {% endfor %}
    {% do tidemark._warn_of_lost_values(stream, stored) if tidemark._unchecked_columns(stored.journal) %}
{% endmacro %}
