{# The window of the next extract, with what the manifest says of it. A held one is looked at again, once a run. #}
{% macro _next_extract(stream, state, bound, is_first) %}
    {% if not stream.cursor %}
        {{ return(tidemark._window()) }}
    {% endif %}
    {% if bound.late %}
        {% set taken = tidemark._ledger_rows(stream, 'batch > ' ~ bound.batch)
            | map(attribute='copy_position') | list %}
        {% for position in bound.late if position not in taken %}
            {{ return(tidemark._window_of_late_extract(stream, state, bound, position)) }}
        {% endfor %}
    {% endif %}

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
