{# A query for `lag_rows` and `source_position`: what the source has beyond all that was read, held rows included. #}
{% macro _lag(stream, state) -%}
    {%- set read_to = state.hold.held_to if state.hold else state.checkpoint -%}
    {%- set stream = tidemark._with_saved_query(stream) -%}
    {%- if not stream.query -%}
        select
            {{ tidemark._cast('null', 'integer') }} as lag_rows,
            {{ tidemark._cast('null', 'text') }} as source_position
    {%- elif tidemark._mode_rules(stream.mode).follows -%}
        {%- set inputs = tidemark._inputs(stream, lock=none) -%}
        select
            {%- for input in inputs.values() %}
            {{ input.lag(input, tidemark._position_in(read_to, input)) }} +
            {%- endfor %} 0 as lag_rows,
            {{ tidemark._literal(tidemark._position_of_inputs(inputs), tidemark._type('text')) }} as source_position
    {%- elif not stream.cursor -%}
        {%- set extract = tidemark._overwritten_extract(stream) -%}
        {%- set is_read = extract.digest == read_to and (state.hold or tidemark._was_judged(stream, state, extract)) -%}
        select
            {{ 0 if is_read else extract.rows }} as lag_rows,
            {{ tidemark._literal(extract.digest, tidemark._type('text')) }} as source_position
    {%- else -%}
        {#- A part of the source with nothing unread is where it was read to. -#}
        {%- set reached = 'select * from unread' ~ (
            ' union all ' ~ tidemark._position_row(stream, read_to) ~ ' where exists (select 1 from unread)'
            if not stream.positions.is_one and read_to is not none else ''
        ) -%}
        with unread as (
            select {{ tidemark._list(stream.place) }}
            from ({{ tidemark._read(stream, tidemark._window(after=read_to)) }}) as source_row
        )

        select
            (select count(*) from unread) as lag_rows,
            coalesce(
                ({{ tidemark._pick_position(stream, reached, 'desc') }}),
                {{ tidemark._literal(read_to) }}
            ) as source_position
    {%- endif -%}
{%- endmacro %}
