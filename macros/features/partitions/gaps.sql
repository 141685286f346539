{# What gaps.sql does, for a stream with partitions. #}

{# The `gap` between the checkpoint and where some partition now starts, with the batch's end `to`; or none. #}
{% macro _find_loss_in_partitions(stream, checkpoint, bound, to) %}
    {% set is_integer, at, ends = tidemark._is_one_integer(stream.cursor), fromjson(checkpoint), fromjson(to) %}
    {% set lowest, needed, undeclared = fromjson(bound.retained_from or '{}'), {}, [] %}
    {% for name, position in at.items() %}
        {% do needed.update({name: position + 1 if is_integer else position}) %}
        {% do undeclared.append(name) if name not in lowest and ends.get(name, position) != position %}
    {% endfor %}

    {% if undeclared and is_integer and stream.settings.lookback is none %}
        {# Most still have the row at their checkpoint, or the next. Only the others are read from their start. #}
        {% set near = tidemark._window(start=checkpoint, to=tidemark._among(tojson(needed), undeclared)) %}
        {% set reaching = tidemark._value(
            tidemark._pick_position(stream, tidemark._read(stream, near)),
            'See that each partition still reaches back to its checkpoint.'
        ) %}
        {% set others = tidemark._among(near.to, fromjson(reaching or '{}') | list, false) %}
        {% do lowest.update(fromjson(tidemark._value(
            tidemark._pick_position(stream, tidemark._read(
                stream, tidemark._window(to=tidemark._among(bound.to, fromjson(others) | list))
            )),
            'Find where the others start.'
        ) or '{}')) if others %}
    {% endif %}

    {% set begun = tidemark._among(tojson(lowest), at | list) if lowest else none %}
    {% set lost = tidemark._partitions_behind(stream, tojson(needed), begun) if begun else [] %}
    {% if not lost %}
        {{ return(none) }}
    {% endif %}
    {# Accepting the loss must carry the checkpoint across it, even if no row waits. #}
    {% for name in lost if ends.get(name, at[name]) == at[name] %}
        {% do ends.update({name: lowest[name] - 1 if is_integer else lowest[name]}) %}
    {% endfor %}
    {{ return({
        'gap': 'the checkpoint is ' ~ tidemark._shown(tidemark._among(checkpoint, lost))
            ~ ', but the source starts at ' ~ tidemark._shown(tidemark._among(begun, lost)),
        'to': tidemark._json(ends, sort_keys=true),
    }) }}
{% endmacro %}


{# Each partition stops short of its first hole. There is a gap only once none of them can go on. #}
{% macro _find_hole_in_partitions(stream, checkpoint, to) %}
    {% set cursor, place = stream.cursor[0].sql, tidemark._list(stream.place) %}
    {% set before_holes %}
        select * from (
            select
                {{ place }},
                lead({{ cursor }}) over (
                    partition by {{ tidemark._comparable(stream.partition) | join(', ') }} order by {{ cursor }}
                ) as _tidemark_next
            from (
                select {{ place }}
                from ({{ tidemark._read(stream, tidemark._window(after=checkpoint, to=to)) }}) as source_row
                {%- if checkpoint is not none %}
                union all
                {{ tidemark._position_row(stream, checkpoint) }}
                {%- endif %}
            ) as positions
        ) as paired
        where coalesce(_tidemark_next > {{ cursor }} + 1, true) and {{ tidemark._cursor_is(stream, '<', to) }}
    {% endset %}
    {% set holes = tidemark._value(tidemark._pick_position(stream, before_holes), 'Look for missing positions.') %}
    {% set end = tidemark._moved(stream, to, holes) %}
    {% if holes is none or end != checkpoint %}
        {{ return({'gap': none, 'to': end}) }}
    {% endif %}
    {% set names = fromjson(holes) | list %}
    {{ return({
        'gap': 'position ' ~ (fromjson(holes)[names[0]] + 1) ~ ' is missing in ' ~ tidemark._named_partitions(names[:1])
            ~ (', and others in ' ~ tidemark._named_partitions(names[1:]) if names[1:] else ''),
        'to': to,
    }) }}
{% endmacro %}
