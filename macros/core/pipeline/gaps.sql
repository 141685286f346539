{# For a batch that would end at `to`: the `gap` in or before it, in words, or none; and its right end, `to`. #}
{% macro _find_gap(stream, state, bound, to, cuts_anywhere=true) %}
    {% set checkpoint = state.checkpoint %}
    {% if bound.loss or not stream.settings.gates.gap %}
        {{ return({'gap': bound.loss, 'to': to}) }}
    {% endif %}
    {% set find_loss = stream.positions.find_loss or tidemark._find_loss %}
    {# Without declared bounds, only rows that wait can show a loss, and the audit may have ruled that out. #}
    {% set follows_on = bound.reaches_back and bound.batch == state.batch and stream.positions.is_one %}
    {% set may_have_lost = bound.retained_from is not none or not (follows_on or to == checkpoint) %}
    {% set loss = checkpoint is not none and may_have_lost and find_loss(stream, checkpoint, bound, to) %}
    {{ return(loss or (
        tidemark._find_hole(stream, checkpoint, to, cuts_anywhere) if stream.settings.contiguous and to != checkpoint
        else {'gap': none, 'to': to}
    )) }}
{% endmacro %}


{# The same if the source starts above the checkpoint. Otherwise none. #}
{% macro _find_loss(stream, checkpoint, bound, to) %}
    {% set is_integer = tidemark._is_one_integer(stream.cursor) %}
    {% set needed = (checkpoint | int + 1) | string if is_integer else checkpoint %}
    {% set lowest = bound.retained_from %}
    {% if lowest is none and is_integer and stream.settings.lookback is none and to != checkpoint %}
        {% set reaches_back = tidemark._row(
            'select 1 as found from (' ~ tidemark._read(stream, tidemark._window(to=needed))
                ~ ') as source_row limit 1',
            'See that the source still reaches back to the checkpoint.'
        ) %}
        {% set lowest = none if reaches_back else tidemark._lowest_retained(stream, bound) %}
    {% endif %}
    {% if not tidemark._is_before(stream, needed, lowest) %}
        {{ return(none) }}
    {% endif %}
    {# Accepting the loss must carry the checkpoint across it, even if no row waits. #}
    {% set last_lost = (lowest | int - 1) | string if is_integer else lowest %}
    {{ return({
        'gap': 'the checkpoint is ' ~ tidemark._shown(checkpoint)
            ~ ', but the source starts at ' ~ tidemark._shown(lowest),
        'to': last_lost if to == checkpoint else to,
    }) }}
{% endmacro %}


{# A batch that can, stops short of a hole. #}
{% macro _find_hole(stream, checkpoint, to, cuts_anywhere) %}
    {% if stream.positions.find_hole %}
        {{ return(stream.positions.find_hole(stream, checkpoint, to)) }}
    {% endif %}
    {% set cursor = stream.cursor[0].sql %}
    {% set span = tidemark._window(after=checkpoint, to=to) %}
    {% set query %}
        with positions as (
            select distinct {{ cursor }} from ({{ tidemark._positions(stream, span) }}) as source_row
            {%- if checkpoint is not none %}
            union all
            {{ tidemark._position_row(stream, checkpoint) }}
            {%- endif %}
        )

        select {{ tidemark._cast('min(' ~ cursor ~ ')', 'text') }} as last_before_hole
        from (
            select {{ cursor }}, lead({{ cursor }}) over (order by {{ cursor }}) as _tidemark_next from positions
        ) as paired
        where {{ tidemark._cursor_is(stream, '<', to) }} and _tidemark_next is distinct from {{ cursor }} + 1
    {% endset %}
    {% set last_before_hole = tidemark._value(query, 'Look for a missing position.') %}

    {% if last_before_hole is none %}
        {{ return({'gap': none, 'to': to}) }}
    {% elif last_before_hole == checkpoint or not cuts_anywhere %}
        {{ return({'gap': 'position ' ~ (last_before_hole | int + 1) ~ ' is missing', 'to': to}) }}
    {% endif %}
    {{ return({'gap': none, 'to': last_before_hole}) }}
{% endmacro %}
