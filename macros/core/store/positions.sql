{#
    A position says where in its source a stream stands. Positions are only ever compared in SQL, as typed values.
    How they work is chosen once, as `stream.positions`. Beside the steps behind the macros here, that has:
      is_one                   a position has one value, and so speaks for the whole source
      conditions(window, end, operator, place)       those for one end of a window, over expressions for the place
      falls()                  a query for the `batch` and `outcome` of each of the `moves` in which it fell
    Where a position has many values, these take the place of the macros that the layers above have for one:
      declared, bound          in pipeline/bound.sql
      find_loss, find_hole     in pipeline/gaps.sql
      typed                    in operations/arguments.sql
      strays(staged, stays)    a query for the rows that would take their key from its `home`
#}

{# A query of the position, with the names of the stream's `place`. #}
{% macro _position_row(stream, position) %}
    {{ return(stream.positions.row(stream, position)) }}
{% endmacro %}


{#
    A condition: the cursor of `alias` against a position. A row on which the position does not bear is above it,
    unless `otherwise` says what holds there.
#}
{% macro _cursor_is(stream, operator, position, alias=none, otherwise=none) %}
    {{ return(stream.positions.cursor_is(stream, operator, position, alias, otherwise)) }}
{% endmacro %}


{# Whether `one` is behind `other` anywhere. None stands before every position. #}
{% macro _is_before(stream, one, other) %}
    {% if one is none or other is none or one == other %}
        {{ return(one is none and other is not none) }}
    {% endif %}
    {{ return(stream.positions.is_before(stream, one, other)) }}
{% endmacro %}


{% macro _lower_of(stream, one, other) %}
    {% if stream.positions.is_one %}
        {{ return(one if tidemark._is_before(stream, one, other) else other) }}
    {% endif %}
    {{ return(stream.positions.lower_of(stream, one, other)) }}
{% endmacro %}


{# The position `base`, moved to `to` wherever that says anything. Either may be none. #}
{% macro _moved(stream, base, to) %}
    {{ return(base if to is none else to if stream.positions.is_one else stream.positions.moved(base, to)) }}
{% endmacro %}


{# A query for one position among `rows`: the lowest, the highest, or the one after `skip` rows. #}
{% macro _pick_position(stream, rows, direction='asc', skip=0) %}
    {{ return(stream.positions.pick(stream, rows, direction, skip)) }}
{% endmacro %}


{# SQL for the position, as it bears on the row `alias`, by the names of the cursor's columns. Empty without one. #}
{% macro _position_values(stream, position, alias=none) %}
    {% if not stream.cursor or position is none %}
        {{ return({}) }}
    {% endif %}
    {{ return(dict(zip(stream.cursor | map(attribute='name'), stream.positions.literals(stream, position, alias)))) }}
{% endmacro %}


{# SQL for the lowest value of the cursor's first column that the lookback reads again. #}
{% macro _overlap_start(stream, checkpoint, alias=none) %}
    {% set values = tidemark._position_values(stream, checkpoint, alias) %}
    {{ return(tidemark._looked_back(stream, values[stream.cursor[0].name])) }}
{% endmacro %}
