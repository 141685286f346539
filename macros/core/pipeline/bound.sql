{#
    Fixes how far this run reads, before it reads: `to` (none if nothing waits), beside what the source declares, and
    any `loss` that it is known to have had. `beside` may be a query for one row, which then sees the source as this
    does. Its values are among those `found`, as is the number of `future_rows`.
#}
{% macro _bound(stream, state, cuts_anywhere=true, beside=none) %}
    {% if not stream.cursor %}
        {{ return({}) }}
    {% endif %}
    {% set is_future = tidemark._as_utc(stream.cursor[0]) ~ ' > '
        ~ tidemark._literal(state.now, tidemark._type('timestamp')) if stream.cursor[0].is_time else 'false' %}
    {% set found = (stream.positions.bound or tidemark._bound_of_cursor)(
        stream, state, is_future, cuts_anywhere, beside
    ) %}
    {% do tidemark._tell_of_unreached(stream, found) if found.null_rows or found.future_rows %}
    {{ return(dict(found.declared, to=found.highest, loss=tidemark._known_loss(stream, state), found=found)) }}
{% endmacro %}


{% macro _tell_of_unreached(stream, found) %}
    {% set names = stream.cursor | map(attribute='name') | join(', ') %}
    {% do tidemark._fail(stream.subject, 'the cursor ' ~ names ~ ' is NULL in '
        ~ tidemark._count(found.null_rows, 'row') ~ ', which no window would ever read. '
        ~ 'Give those rows a position, or leave them out in the model.') if found.null_rows %}
    {% do tidemark._warn(stream.subject, 'the cursor ' ~ names ~ ' is later than the clock in '
        ~ tidemark._count(found.future_rows, 'row') ~ '. They wait until their time has come.') %}
{% endmacro %}


{% macro _bound_of_cursor(stream, state, is_future, cuts_anywhere, beside) %}
    {% set declared = tidemark._declared_bounds(stream) %}
    {% set window = tidemark._window(after=state.checkpoint, to=declared.complete_to, or_null=true) %}
    {% set cursor = tidemark._list(stream.cursor) %}
    {% set query %}
        with waiting as (
            select {{ cursor }} from ({{ tidemark._read(stream, window) }}) as source_row
        ),

        reachable as (
            {%- if stream.query.manifest %}
            select {{ cursor }} from ({{ tidemark._manifest(stream) }}) as listed
            {%- else %}
            select {{ cursor }} from waiting
            {%- endif %}
            {%- if declared.complete_to is not none and cuts_anywhere %}
            union all
            {{ tidemark._position_row(stream, declared.complete_to) }}
            {%- endif %}
        ),

        reach as (
            select
                (select count(*) from waiting where not {{ tidemark._none_null(stream.cursor) }}) as null_rows,
                (select count(*) from waiting where {{ is_future }}) as future_rows,
                ({{ tidemark._pick_position(
                    stream,
                    'select * from reachable where not (' ~ is_future ~ ') and ' ~ tidemark._within(stream, window),
                    'desc'
                ) }}) as highest
        )

        select reach.*{{ ', beside.*' if beside }}
        from reach{{ ' cross join (' ~ beside ~ ') as beside' if beside }}
    {% endset %}
    {{ return(dict(tidemark._row(query, 'Fix how far this run reads.'), declared=declared)) }}
{% endmacro %}


{% macro _declared_bounds(stream) %}
    {{ return((stream.positions.declared or tidemark._bounds_of_cursor)(stream) if stream.query.bounds
        else {'retained_from': none, 'complete_to': none}) }}
{% endmacro %}


{% macro _bounds_of_cursor(stream) %}
    {% set bounds = stream.query.bounds %}
    {% set columns = tidemark._query_columns('select * from ' ~ bounds) %}
    {% set selected = [] %}
    {% for name in ['retained_from', 'complete_to'] %}
        {% set column = tidemark._find_column(columns, name) %}
        {% if not column %}
            {% do tidemark._fail(stream.subject, 'the bounds ' ~ bounds ~ ' have no column ' ~ name
                ~ '. Add it; it may be NULL.') %}
        {% endif %}
        {% do selected.append(tidemark._as_text(column) ~ ' as ' ~ name) %}
    {% endfor %}

    {% set rows = tidemark._rows(
        'select ' ~ selected | join(', ') ~ ' from ' ~ bounds ~ ' limit 2', 'Read the bounds.'
    ) %}
    {% if rows | length != 1 %}
        {% do tidemark._fail(stream.subject, 'the bounds ' ~ bounds ~ ' have '
            ~ ('more than one row' if rows else 'no row')
            ~ '. They need exactly one, with NULL for what is not known.') %}
    {% endif %}
    {{ return(rows[0]) }}
{% endmacro %}


{# The lowest position that the source can still replay; none if it is empty. #}
{% macro _lowest_retained(stream, declared) %}
    {% set lowest = tidemark._value(
        tidemark._pick_position(stream, tidemark._read(stream)), 'Find where the source starts.'
    ) if declared.retained_from is none or not stream.positions.is_one else none %}
    {{ return(tidemark._moved(stream, lowest, declared.retained_from)) }}
{% endmacro %}


{# Words for what the source is known to have discarded before it was read, or none. A log's gate may be off. #}
{% macro _known_loss(stream, state) %}
    {% set has_gate = stream.version or tidemark._is_disposable() %}
    {% set is_watched = stream.cursor and (stream.settings.gates.gap or not has_gate) %}
    {{ return(tidemark._first(tidemark._at('find_loss', stream, state)) if is_watched else none) }}
{% endmacro %}
