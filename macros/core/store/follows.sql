{# What a model's SQL says of the streams that it follows. #}

{# An `on` that is taken on trust must name columns of the model. Any other is only a hint to the prover. #}
{% macro _problems_of_follows(stream, query) %}
    {% set problems = [] %}
    {% for call in query.follows if stream.settings.trust_on and call.groups %}
        {% do tidemark._named_columns('`on` for ' ~ call.alias, call.groups | list, query.returned, problems) %}
    {% endfor %}
    {{ return(problems) }}
{% endmacro %}


{% macro _following_marker(kind, stream, facts={}) %}
    {{ return(tidemark._marker(
        kind, dict(facts, database=stream.database, schema=stream.schema, alias=stream.identifier)
    )) }}
{% endmacro %}
