{# The window of the next extract, with what the manifest says of it. A held one is looked at again, once a run. #}
{% macro _next_extract(stream, state, bound, is_first) %}
    {% if not stream.cursor %}
        {{ return(tidemark._window()) }}
    {% endif %}
    {% do tidemark._warn_of_late_extracts(stream, state)
        if is_first and stream.query.manifest and state.checkpoint is not none %}

    {% set held_to = state.hold.held_to if state.hold else none %}
    {% set waiting = tidemark._window(
        after=state.checkpoint, to=bound.to, start=held_to if is_first else none, floor=none if is_first else held_to
    ) %}
    {% set next = bound.to is not none
        and tidemark._row(tidemark._extracts(stream, waiting) ~ ' limit 1', 'Find the next extract.') %}
    {% if not next %}
        {{ return(none) }}
    {% endif %}

    {{ return(tidemark._window(
        start=next.position,
        to=next.position,
        gap=tidemark._find_gap(stream, state, bound, next.position, cuts_anywhere=false).gap,
        is_last=next.waiting == 1,
        progress=' (extract ' ~ tidemark._shown(next.position) ~ ', ' ~ tidemark._count(next.waiting - 1) ~ ' to go)',
        extracted_at=next.get('extracted_at'),
        expected_rows=next.get('expected_rows'),
        unreadable_rows=next.get('unreadable_rows')
    )) }}
{% endmacro %}


{# A query for the extracts in a window, in order. #}
{% macro _extracts(stream, window) -%}
    {%- set total = 'sum' if tidemark._lists_scopes(stream) else 'max' -%}
    select
        {{ tidemark._position_text(stream.cursor) }} as position,
        {%- if stream.query.manifest %}
        {{ tidemark._time_text('max(_tidemark_extracted_at)') }} as extracted_at,
        {{ total }}(_tidemark_expected_rows) as expected_rows,
        {{ total }}(_tidemark_unreadable_rows) as unreadable_rows,
        {%- elif stream.cursor[0].is_time %}
        {{ tidemark._time_text(tidemark._as_utc(stream.cursor[0])) }} as extracted_at,
        {%- endif %}
        count(*) over () as waiting
    from ({{ tidemark._positions(stream, window) }}) as extracts
    group by {{ tidemark._list(stream.cursor) }}
    order by {{ tidemark._list(stream.cursor, 'extracts') }}
{%- endmacro %}


{% macro _warn_of_late_extracts(stream, state) %}
    {% set passed = tidemark._window(after=state.resync_position, to=state.checkpoint) %}
    {% set query %}
        select position
        from ({{ tidemark._extracts(stream, passed) }}) as listed
        where not exists (
            select 1 from {{ stream.ledger }} as ledger where ledger.copy_position = listed.position
        )
        limit 5
    {% endset %}
    {% for late in tidemark._rows(query, 'Look for extracts that were listed too late.') %}
        {% do tidemark._warn(stream.subject, 'extract ' ~ tidemark._shown(late.position)
            ~ ' was listed after the checkpoint ' ~ tidemark._shown(state.checkpoint)
            ~ ' had passed it, and is not read. To apply it, list it at a higher position.') %}
    {% endfor %}
{% endmacro %}
