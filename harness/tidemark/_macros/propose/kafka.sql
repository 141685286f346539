{# The `partition` columns and the `offset` of a table that a Kafka sink fills; none if it is no such table. #}
{% macro _kafka_columns(profile) %}
    {% set found = {} %}
    {% for role in ['partition', 'offset', 'topic'] %}
        {% set columns = tidemark._columns_known_as(profile, role) | selectattr('filled', 'eq', profile.row_count) %}
        {% do found.update({role: (columns | selectattr('kind', 'in', ['integer', 'text']) | list)[:1]}) %}
    {% endfor %}
    {% if profile.is_landed or not (found.partition and found.offset and found.offset[0].kind == 'integer') %}
        {{ return(none) }}
    {% endif %}
    {# A column named `topic` may as well be the payload's, which would divide one partition into many. #}
    {% set partition = found.partition %}
    {% set needs_topic = found.topic and (
        found.topic[0].name | lower != 'topic'
        or tidemark._distinct_count(profile.sample, partition + found.offset)
            < tidemark._distinct_count(profile.sample, found.topic + partition + found.offset)
    ) %}
    {{ return({'partition': (found.topic if needs_topic else []) + partition, 'offset': found.offset[0]}) }}
{% endmacro %}
