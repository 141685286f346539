{# In Jinja and in the ledger a position is lossless text. It is only ever compared in SQL, as typed values. #}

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


{% macro _position_literals(stream, position) %}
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


{# A one-row query of the position, with the cursor's column names. #}
{% macro _position_row(stream, position) -%}
    select
    {%- for literal in tidemark._position_literals(stream, position) %}
        {{ literal }} as {{ stream.cursor[loop.index0].sql }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# A condition: the cursor of `alias` against a position. #}
{% macro _cursor_is(stream, operator, position, alias=none) %}
    {{ return(tidemark._compare(
        tidemark._expressions(stream.cursor, alias), operator, tidemark._position_literals(stream, position)
    )) }}
{% endmacro %}


{# None stands before every position. #}
{% macro _is_before(stream, one, other) %}
    {% if one is none or other is none or one == other %}
        {{ return(one is none and other is not none) }}
    {% endif %}
    {% set sides = tidemark._position_literals(stream, one), tidemark._position_literals(stream, other) %}
    {{ return(tidemark._value('select ' ~ tidemark._compare(sides[0], '<', sides[1]), 'Compare two positions.')) }}
{% endmacro %}


{# A query for one position among `rows`: the lowest, the highest, or the one after `skip` rows. #}
{% macro _pick_position(stream, rows, direction='asc', skip=0) -%}
    select {{ tidemark._position_text(stream.cursor) }} as position
    from (
        select {{ tidemark._list(stream.cursor) }}
        from ({{ rows }}) as candidates
        where {{ tidemark._none_null(stream.cursor) }}
        order by {{ tidemark._list(stream.cursor, suffix=' ' ~ direction) }}
        {% if skip %}offset {{ skip }} {% endif %}limit 1
    ) as picked
{%- endmacro %}


{# The typed parts of a position that is stored as text. #}
{% macro _position_parts(stream, text) %}
    {% set parts = [] %}
    {% for column in stream.cursor %}
        {% set part = text if loop.length == 1 else tidemark._sql('json_element', text, loop.index0) %}
        {% do parts.append(tidemark._from_text(part, column.type)) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}


{# The position's literals by the names of the cursor's columns; none at all if there is no position. #}
{% macro _position_values(stream, position) %}
    {{ return(
        dict(zip(stream.cursor | map(attribute='name'), tidemark._position_literals(stream, position)))
        if stream.cursor and position is not none else {}
    ) }}
{% endmacro %}
