{# Positions are only ever compared in SQL, as typed values. partitions.sql has the same for a stream with several. #}

{# A query of the position, with the stream's column names: one row, or one for each partition. #}
{% macro _position_row(stream, position) -%}
    {%- if stream.partition -%}
        {{ return(tidemark._partition_rows(stream, position)) }}
    {%- endif -%}
    select
    {%- for literal in tidemark._position_literals(stream, position) %}
        {{ literal }} as {{ stream.cursor[loop.index0].sql }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#
    A condition: the cursor of `alias` against a position. A partition that the position lacks is wholly above it,
    unless `otherwise` says what holds there.
#}
{% macro _cursor_is(stream, operator, position, alias=none, otherwise=none) %}
    {% set cursor = tidemark._expressions(stream.cursor, alias) %}
    {% if stream.partition %}
        {{ return(tidemark._is_in_partition(
            stream, cursor, operator, position, tidemark._expressions(stream.partition, alias), otherwise
        )) }}
    {% endif %}
    {{ return(tidemark._compare(cursor, operator, tidemark._position_literals(stream, position))) }}
{% endmacro %}


{# Whether `one` is behind `other`, in any partition. None stands before every position. #}
{% macro _is_before(stream, one, other) %}
    {% if one is none or other is none or one == other %}
        {{ return(one is none and other is not none) }}
    {% elif stream.partition %}
        {{ return(tidemark._partitions_behind(stream, one, other) != []) }}
    {% endif %}
    {% set sides = tidemark._position_literals(stream, one), tidemark._position_literals(stream, other) %}
    {{ return(tidemark._value('select ' ~ tidemark._compare(sides[0], '<', sides[1]), 'Compare two positions.')) }}
{% endmacro %}


{% macro _lower_of(stream, one, other) %}
    {% if stream.partition %}
        {% set behind = tidemark._partitions_behind(stream, one, other) %}
        {{ return(tidemark._moved(stream, tidemark._among(other, behind, false), tidemark._among(one, behind))) }}
    {% endif %}
    {{ return(one if tidemark._is_before(stream, one, other) else other) }}
{% endmacro %}


{# The position `base`, moved to `to` wherever that says anything. Either may be none. #}
{% macro _moved(stream, base, to) %}
    {% if to is none or not stream.partition %}
        {{ return(base if to is none else to) }}
    {% endif %}
    {% set positions = fromjson(base or '{}') %}
    {% do positions.update(fromjson(to)) %}
    {{ return(tidemark._json(positions, sort_keys=true)) }}
{% endmacro %}


{# A query for one position among `rows`: the lowest, the highest, or the one after `skip` rows. #}
{% macro _pick_position(stream, rows, direction='asc', skip=0) -%}
    {%- if stream.partition -%}
        {{ return(tidemark._pick_in_partitions(stream, rows, direction, skip)) }}
    {%- endif -%}
    select {{ tidemark._position_text(stream.cursor) }} as position
    from (
        select {{ tidemark._list(stream.cursor) }}
        from ({{ rows }}) as candidates
        where {{ tidemark._none_null(stream.cursor) }}
        order by {{ tidemark._list(stream.cursor, suffix=' ' ~ direction) }}
        {% if skip %}offset {{ skip }} {% endif %}limit 1
    ) as picked
{%- endmacro %}


{# SQL for the position, as it bears on the row `alias`, by the names of the cursor's columns. Empty without one. #}
{% macro _position_values(stream, position, alias=none) %}
    {% if not stream.cursor or position is none %}
        {{ return({}) }}
    {% endif %}
    {% set values = tidemark._in_partition(stream, position, tidemark._expressions(stream.partition, alias))
        if stream.partition else tidemark._position_literals(stream, position) %}
    {{ return(dict(zip(stream.cursor | map(attribute='name'), values))) }}
{% endmacro %}


{# SQL for the lowest value of the cursor's first column that the lookback reads again. #}
{% macro _overlap_start(stream, checkpoint, alias=none) %}
    {% set values = tidemark._position_values(stream, checkpoint, alias) %}
    {{ return(tidemark._looked_back(stream, values[stream.cursor[0].name])) }}
{% endmacro %}
