{# Positions in a source with one order: each is one value of the cursor. #}
{% macro _one_position() %}
    {{ return({
        'is_one': true,
        'row': tidemark._row_of_position,
        'literals': tidemark._position_literals,
        'cursor_is': tidemark._cursor_against_position,
        'conditions': tidemark._cursor_against_end,
        'is_before': tidemark._is_lower_position,
        'pick': tidemark._pick_one_position,
        'falls': tidemark._falls_of_position,
    }) }}
{% endmacro %}


{% macro _row_of_position(stream, position) -%}
    select
    {%- for literal in tidemark._position_literals(stream, position) %}
        {{ literal }} as {{ stream.cursor[loop.index0].sql }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{% macro _cursor_against_position(stream, operator, position, alias, otherwise) %}
    {{ return(tidemark._compare(
        tidemark._expressions(stream.cursor, alias), operator, tidemark._position_literals(stream, position)
    )) }}
{% endmacro %}


{% macro _cursor_against_end(stream, window, end, operator, place) %}
    {% set values = tidemark._position_literals(stream, window[end]) %}
    {{ return([
        place[0] ~ ' >= ' ~ tidemark._looked_back(stream, values[0]) if end == 'after' and window.overlap
        else tidemark._compare(place, operator, values),
    ]) }}
{% endmacro %}


{% macro _is_lower_position(stream, one, other) %}
    {% set sides = tidemark._position_literals(stream, one), tidemark._position_literals(stream, other) %}
    {{ return(tidemark._value('select ' ~ tidemark._compare(sides[0], '<', sides[1]), 'Compare two positions.')) }}
{% endmacro %}


{% macro _pick_one_position(stream, rows, direction, skip) -%}
    select {{ tidemark._position_text(stream.cursor) }} as position
    from (
        select {{ tidemark._list(stream.cursor) }}
        from ({{ rows }}) as candidates
        where {{ tidemark._none_null(stream.cursor) }}
        order by {{ tidemark._list(stream.cursor, suffix=' ' ~ direction) }}
        {{ tidemark._sql('row_after', skip) if skip else 'limit 1' }}
    ) as picked
{%- endmacro %}


{% macro _falls_of_position(stream) -%}
    select batch, outcome
    from moves
    where
        previous_checkpoint is not null
        and (cursor_to is null or {{ tidemark._compare(
            tidemark._position_parts(stream.cursor, 'cursor_to'), '<',
            tidemark._position_parts(stream.cursor, 'previous_checkpoint')
        ) }})
{%- endmacro %}
