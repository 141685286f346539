{# A partition that is left out by mistake would be read from its start, over what the position is `replacing`. #}
{% macro _typed_position_of_partitions(stream, position, replacing) %}
    {% set typed = tidemark._typed_partitions(stream, position) %}
    {% set missing = tidemark._among(replacing, typed | list, false) %}
    {% if missing %}
        {% do tidemark._fail(stream.subject, 'the position lacks '
            ~ tidemark._named_partitions(fromjson(missing) | list)
            ~ '. Give each that the checkpoint has, with null for one that is gone or is to be read from its start.') %}
    {% endif %}
    {{ return(tidemark._json(dict(typed.items() | rejectattr(1, 'none') | list), sort_keys=true)) }}
{% endmacro %}


{# A typed position of a partitioned stream, a JSON object, as a dict in the ledger's spelling. None stays none. #}
{% macro _typed_partitions(stream, position) %}
    {% set given, typed = fromjson(position, none) if position is string else position, {} %}
    {% set most = tidemark._most_partitions() %}
    {% if given is not mapping or not given.values() | reject('none') | list or given | length > most %}
        {% do tidemark._fail(stream.subject, 'it has partitions, so the position ' ~ tidemark._shown(position)[:100]
            ~ ' does not fit. Give a JSON object with that of each, up to ' ~ tidemark._count(most)
            ~ ', as in ' ~ tojson({'0': 50, '1': 7}) ~ '.') %}
    {% endif %}

    {# Whole numbers are spelled one way, which spares several queries for each partition. #}
    {% set name_pattern = {'integer': '^(?:0|[1-9][0-9]{0,3})$', 'text': '^'}.get(stream.partition[0].kind)
        if stream.partition | length == 1 else none %}
    {% set is_integer = tidemark._is_one_integer(stream.cursor) %}
    {% for name, at in given.items() %}
        {% set name = name | string if name_pattern and modules.re.search(name_pattern, name | string)
            else tidemark._typed_text(stream, stream.partition, name, 'partition') %}
        {% if at is not none and not (is_integer and at is integer and at is not boolean and 0 <= at < 2 ** 31) %}
            {% set text = tidemark._typed_text(stream, stream.cursor, at, 'cursor') %}
            {% set at = fromjson(text) if is_integer or stream.cursor | length > 1 else text %}
        {% endif %}
        {% do typed.update({name: at}) %}
    {% endfor %}
    {{ return(typed) }}
{% endmacro %}
