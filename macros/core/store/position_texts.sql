{# In Jinja and in the ledger a position is lossless text: one column's value, or a JSON array of several. #}

{% macro _position_text(cursor, alias=none) %}
    {% if cursor | length == 1 %}
        {{ return(tidemark._as_text(cursor[0], alias)) }}
    {% endif %}
    {% set parts = [] %}
    {% for column in cursor %}
        {% set text = tidemark._as_text(column, alias) %}
        {% do parts.append(text if column.kind == 'integer' else tidemark._sql('json_string', text)) %}
    {% endfor %}
    {{ return("'[' || " ~ parts | join(" || ', ' || ") ~ " || ']'") }}
{% endmacro %}


{% macro _position_json(cursor) %}
    {% set text = tidemark._position_text(cursor) %}
    {{ return(text if cursor | length > 1 or cursor[0].kind == 'integer' else tidemark._sql('json_string', text)) }}
{% endmacro %}


{# They are the same for every row, whatever its `alias`. #}
{% macro _position_literals(stream, position, alias=none) %}
    {% set parts = [position] if stream.cursor | length == 1 else fromjson(position) %}
    {% if parts is not sequence or parts is string or parts | length != stream.cursor | length %}
        {% do tidemark._fail(stream.subject, 'the position ' ~ tojson(position) ~ ' does not fit its cursor. '
            ~ 'Give a JSON array of ' ~ stream.cursor | map(attribute='name') | join(', ') ~ '.') %}
    {% endif %}
    {% set literals = [] %}
    {% for column, part in zip(stream.cursor, parts) %}
        {% do literals.append(tidemark._literal(part, column.type)) %}
    {% endfor %}
    {{ return(literals) }}
{% endmacro %}


{# The typed values of `columns` in SQL that gives their text. #}
{% macro _position_parts(columns, text) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% set part = text if loop.length == 1 else tidemark._sql('json_element', text, loop.index0) %}
        {% do parts.append(tidemark._from_text(part, column.type)) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}


{# The lowest value of the cursor's first column that the lookback reads again, from `start`, SQL for that column. #}
{% macro _looked_back(stream, start) %}
    {% set lookback = stream.settings.lookback %}
    {% if not lookback %}
        {{ return(start) }}
    {% elif lookback is string %}
        {% set start = tidemark._cast(start, 'timestamp') if stream.cursor[0].kind == 'date' else start %}
        {# In seconds, because a day's length depends on the connection's time zone. #}
        {{ return(tidemark._sql('later', start, -tidemark._seconds(lookback), 'second')) }}
    {% elif stream.cursor[0].is_unsigned %}
        {{ return(start ~ ' - least(' ~ start ~ ', ' ~ lookback ~ ')') }}
    {% endif %}
    {{ return(start ~ ' - ' ~ lookback) }}
{% endmacro %}
