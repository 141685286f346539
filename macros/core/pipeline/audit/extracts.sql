{# What the audit finds among extracts. Only the newest counts, or with a scope the newest of each. #}

{# The positions of the `late` extracts, which are to be judged afresh; or words for how the source is `rewound`. #}
{% macro _late_extracts(stream, state, bound, window, audit) %}
    {% set hold, at = state.hold, state.checkpoint %}
    {% set rewound = audit.may_hold and bound.to is none and tidemark._restart_of_extracts(stream, state, audit) %}
    {% set held = [hold.copy_position] if hold and hold.held_to == at and hold.copy_position else [] %}
    {% if rewound or not stream.scope and (hold or bound.to is not none) %}
        {{ return({'rewound': rewound, 'late': held if bound.to is none else []}) }}
    {% elif hold and (not held or hold.reason == 'retracted') %}
        {{ return({'is_put_off': true}) }}
    {% endif %}

    {% set range = dict(window, to=at if bound.to is none else bound.to) if stream.scope else dict(window, start=at) %}
    {% set last = none if stream.scope else tidemark._last_reading(stream, at) %}
    {% set is_turned_down = last and last.outcome == 'held' %}
    {% set query %}
        select {{ tidemark._position_text(stream.cursor) }} as position
        from ({{ tidemark._unlike_extracts(stream, state, range) }}) as unlike
        where {{ tidemark._cursor_is(stream, '<=', at) }}
        group by {{ tidemark._list(stream.cursor) }}
        order by {{ tidemark._list(stream.cursor, 'unlike') }}
    {% endset %}
    {% set suspects = [at] if is_turned_down
        else tidemark._rows(query, 'Find the extracts that differ.') | map(attribute='position') | list %}

    {% set late = held | list %}
    {% for position in suspects if position not in held %}
        {% set read = tidemark._last_reading(stream, position) %}
        {% do late.append(position) if (stream.scope and not read) or (
            read and not tidemark._keeps_old_logic(state, audit)
            and (not is_turned_down or tidemark._is_comparable(stream, read, audit))
            and tidemark._has_other_rows(stream, read)
        ) %}
    {% endfor %}
    {{ return({'late': late}) }}
{% endmacro %}


{# Where the query has changed, what differs is for a full refresh to correct, and is no change in the source. #}
{% macro _keeps_old_logic(state, audit) %}
    {{ return(
        audit.is_new_logic or (state.audit.finding and not state.audit.is_only_lost)
        or (not state.audit and state.old_logic_to)
    ) }}
{% endmacro %}


{# The ledger row that last published or held the extract at a position, or none. #}
{% macro _last_reading(stream, position) %}
    {{ return(tidemark._first(tidemark._ledger_rows(
        stream, 'copy_position = ' ~ tidemark._literal(position) ~ " and batch >= (select coalesce(max(batch), 0) from "
            ~ stream.ledger ~ " where outcome = 'resynced')"
    ) | reverse)) }}
{% endmacro %}


{# Whether the same extract would still have the digest in its ledger row, `read`. #}
{% macro _is_comparable(stream, read, audit) %}
    {{ return(
        not (audit.stamps or audit.is_new_logic) and read.transform_version == stream.settings.transform_version
        and read.outcome != 'resynced' and not (stream.scope and (read.outcome == 'rebuilt' or read.rows_late))
    ) }}
{% endmacro %}


{% macro _has_other_rows(stream, read) %}
    {% set window = tidemark._window(start=read.copy_position, to=read.copy_position) %}
    {% set now = tidemark._digest(
        stream, '(' ~ tidemark._conformed(stream, tidemark._read(stream, window)) ~ ') as extract_row'
    ) %}
    {{ return(now.rows and now.digest != read.digest) }}
{% endmacro %}


{# The source lacks the extract at the checkpoint, and its newest is not one that was read. #}
{% macro _restart_of_extracts(stream, state, audit) %}
    {% set listed = tidemark._positions(stream, tidemark._should_be_read(stream, state.checkpoint)) %}
    {% set newest = tidemark._value(tidemark._pick_position(stream, listed, 'desc'), 'Find its newest extract.') %}
    {% if newest is none or newest == state.checkpoint %}
        {{ return(none) }}
    {% endif %}
    {% set read = tidemark._last_reading(stream, newest) %}
    {{ return(
        (not read or (tidemark._is_comparable(stream, read, audit) and tidemark._has_other_rows(stream, read)))
        and 'the checkpoint is ' ~ tidemark._shown(state.checkpoint) ~ ", but the source's extract "
        ~ tidemark._shown(newest) ~ (' is not the one that was read' if read else ' was never read')
    ) }}
{% endmacro %}


{#
    The window in which the extract at `position` is judged afresh. The checkpoint stays. With a scope, it speaks only
    for those that differ or are held, and leaves alone a key that a later extract has elsewhere.
#}
{% macro _window_of_late_extract(stream, state, bound, position) %}
    {% set at = tidemark._window(start=position, to=position) %}
    {% set end = state.checkpoint if bound.to is none else bound.to %}
    {% set listed = tidemark._row(tidemark._extracts(stream, at), 'See what is known of it.') or {} %}
    {% set all_rows = tidemark._conformed(stream, tidemark._read(stream, at)) %}
    {% set groups = tidemark._as_groups(tidemark._expressions(stream.scope)) %}
    {% set scopes = [tidemark._scope(stream, 'scope', stream.scope,
        'select ' ~ groups ~ ' from (' ~ tidemark._unlike_extracts(
            tidemark._ignoring(stream, bound.stamps), state, dict(at, to=end)
        ) ~ ') as unlike where ' ~ tidemark._within(stream, at)
        ~ ' union all select ' ~ groups ~ ' from ' ~ stream.quarantine
        ~ ' where _tidemark_problem is null and _tidemark_batch = ' ~ (state.held_batch or 0)
    )] if stream.scope else none %}
    {% set rows = tidemark._rows_for_scope(stream, state, all_rows, scopes[0], tidemark._window(position, to=end))
        if scopes else all_rows %}
    {% set counts = tidemark._row(
        'select count(*) as taken, (select count(*) from (' ~ all_rows ~ ') as given) as total from (' ~ rows
            ~ ') as given',
        'Count its rows.'
    ) %}
    {% set expected = listed.get('expected_rows') %}
    {{ return(tidemark._window(
        to=state.checkpoint,
        at=position,
        rows=rows,
        late_rows=counts.taken,
        scopes=scopes,
        is_last=bound.to is none and position == bound.late[-1],
        progress=' (extract ' ~ tidemark._shown(position) ~ ', which is late)',
        extracted_at=listed.get('extracted_at'),
        expected_rows=none if expected is none else expected - counts.total + counts.taken,
        unreadable_rows=listed.get('unreadable_rows')
    )) }}
{% endmacro %}


{% macro _rows_for_scope(stream, state, rows, scope, later) -%}
    with claimed as (
        select {{ tidemark._list(stream.key) }} from (
            select {{ tidemark._list(stream.key) }} from ({{ tidemark._listed_rows(stream, later) }}) as given
            union all
            select {{ tidemark._list(stream.key) }} from {{ tidemark._states(stream) }} as stored
            where _tidemark_batch > {{ state.resync_batch or 0 }} and {{ tidemark._within(stream, later) }}
        ) as seen
        where not exists (
            select 1 from {{ stream.table }} as stored
            where
                {{ tidemark._match(stream.key, 'stored', 'seen') }} and not stored._tidemark_deleted
                and {{ tidemark._is_in_scope(scope, tidemark._expressions(stream.scope, 'stored')) }}
        )
    )

    select * from ({{ rows }}) as given
    where
        (_tidemark_problem is not null or {{ tidemark._is_in_scope(scope) }})
        and not {{ tidemark._is_among(stream.key, 'claimed', 'given') }}
{%- endmacro %}


{# A query for the conformed rows of the extracts in a window. One that the manifest lacks is not whole yet. #}
{% macro _listed_rows(stream, window) -%}
    select * from ({{ tidemark._conformed(stream, tidemark._read(stream, window)) }}) as given
    {%- if stream.query.manifest %}
    where {{ tidemark._is_among(stream.cursor, '(' ~ tidemark._positions(stream, window) ~ ')', 'given') }}
    {%- endif %}
{%- endmacro %}


{#
    A query for the keys in which the table differs from the newest extracts in a window, each with that extract's scope
    and cursor, and whether it _tidemark_is_gone from there. What was kept out, or has come later, is no difference.
#}
{% macro _unlike_extracts(stream, state, window) -%}
    {%- set place = stream.scope + stream.cursor -%}
    {%- set others = place | reject('in', stream.key) | list -%}
    {%- set offered -%}
        select * from given_rows as given
        where
            _tidemark_problem is null
            and exists (select 1 from newest where {{ tidemark._is_of_extract(stream, 'given', 'newest') }})
            {%- if stream.scope %}
            and not exists (
                select 1 from given_rows as later
                where
                    {{ tidemark._match(stream.key, 'later', 'given') }}
                    and {{ tidemark._position_is(stream, 'later', '>', 'given') }}
            )
            {%- endif %}
    {%- endset -%}
    {%- set different -%}
        select
            {{ tidemark._list(stream.key + others, 'given') }},
            {{ tidemark._row_hash(stream.content, 'given') }} as _tidemark_hash,
            coalesce(stored._tidemark_batch, 0) as _tidemark_batch
        from {{ tidemark._apart(offered) }} as given
        left join {{ tidemark._states(stream) }} as stored on {{ tidemark._match(stream.key, 'given', 'stored') }}
        where
            not {{ tidemark._gives_the_same(stream, 'given', 'stored') }}
            and not coalesce(
                stored._tidemark_batch > {{ state.resync_batch or 0 }}
                and {{ tidemark._position_is(stream, 'stored', '>', 'given') }},
                false
            )
            {%- for condition in tidemark._at('leaves_no_entry', stream, state, 'given') %}
            and not {{ condition }}
            {%- endfor %}
    {%- endset -%}
    with given_rows as ({{ tidemark._listed_rows(stream, window) }}),

    newest as (
        select * from (
            {{ tidemark._newest_by_scope(stream, window) if stream.scope
                else tidemark._position_row(stream, window.to) }}
        ) as spoken
        -- The source may have lost a newer one.
        where not exists (
            select 1 from {{ stream.table }} as stored
            where
                not stored._tidemark_deleted and stored._tidemark_batch > {{ state.resync_batch or 0 }}
                and {{ tidemark._match_with_nulls(stream.scope, 'stored', 'spoken') }}
                and {{ tidemark._position_is(stream, 'stored', '>', 'spoken') if stream.scope
                    else tidemark._cursor_is(stream, '>', window.to, 'stored') }}
        )
    ),

    -- An extract says nothing of the keys that it lacks if its rows have been purged, or some were unreadable.
    whole as (
        select * from newest
        where
            (
                exists (
                    select 1 from given_rows as given where {{ tidemark._is_of_extract(stream, 'given', 'newest') }}
                )
                or {{ tidemark._position_text(stream.cursor) }} not in (
                    select copy_position from {{ stream.ledger }} where copy_position is not null
                )
            )
            {%- if stream.query.manifest %}
            and not exists (
                select 1 from ({{ tidemark._manifest(stream) }}) as listed
                where {{ tidemark._match(stream.cursor, 'listed', 'newest') }} and _tidemark_unreadable_rows > 0
            )
            {%- endif %}
    ),

    aside as (
        select
            {{ tidemark._list(stream.key + stream.cursor) }},
            {{ tidemark._row_hash(stream.content) }} as _tidemark_hash,
            _tidemark_deleted,
            _tidemark_batch,
            _tidemark_kept_out
        from ({{ tidemark._kept_out(stream) }}) as kept_out
    )

    select {{ tidemark._list(stream.key + others) }}, false as _tidemark_is_gone
    from {{ tidemark._apart(different) }} as different
    where not exists (
        select 1 from aside
        where
            {{ tidemark._match(stream.key, 'aside', 'different') }}
            and aside._tidemark_batch >= different._tidemark_batch
            and case
                when {{ tidemark._match(stream.cursor, 'aside', 'different') }}
                    then aside._tidemark_hash = different._tidemark_hash or (
                        aside._tidemark_kept_out <> 'quarantined'
                        and aside._tidemark_batch <= {{ state.old_logic_to or 0 }}
                    )
                else aside._tidemark_hash = different._tidemark_hash and aside._tidemark_kept_out = 'withdrawn'
            end
    )

    union all

    select {{ tidemark._list(stream.key, 'stored') }}, {{ tidemark._list(others, 'whole') }}, true as _tidemark_is_gone
    from {{ stream.table }} as stored
    inner join whole on {{ tidemark._match_with_nulls(stream.scope, 'stored', 'whole') }}
    where
        not stored._tidemark_deleted
        and not exists (
            select 1 from given_rows as given
            where
                {{ tidemark._match(stream.key, 'given', 'stored') }}
                and {{ tidemark._match(stream.cursor, 'given', 'whole') }}
        )
        and not exists (
            select 1 from aside
            where
                {{ tidemark._match(stream.key, 'aside', 'stored') }} and aside._tidemark_batch >= stored._tidemark_batch
                and (
                    aside._tidemark_kept_out = 'withdrawn'
                    or (aside._tidemark_deleted and {{ tidemark._match(stream.cursor, 'aside', 'whole') }})
                )
        )
{%- endmacro %}


{#
    A query for the stored rows whose extract the source has lost. A purge takes the oldest first, so it is none where
    the source still has an earlier extract of the same scope.
#}
{% macro _from_lost_extracts(stream, window) -%}
    {%- set place, position = tidemark._list(stream.scope + stream.cursor), tidemark._position_text(stream.cursor) -%}
    with given_rows as ({{ tidemark._listed_rows(stream, window) }}),

    newest as (
        {%- if stream.scope %}
        {{ tidemark._newest_by_scope(stream, window) }}
        {%- else %}
        select * from (
            select {{ place }} from given_rows
            {%- if stream.query.manifest %}
            union all
            select {{ place }} from ({{ tidemark._positions(stream, window) }}) as listed
            where {{ position }} in (select copy_position from {{ stream.ledger }} where copy_rows = 0)
            {%- endif %}
        ) as spoken
        order by {{ tidemark._list(stream.cursor, suffix=' desc') }}
        limit 1
        {%- endif %}
    ),

    -- A row from before that extract was read may be of a numbering that has started again.
    readings as (select copy_position, max(batch) as batch from {{ stream.ledger }} group by copy_position)

    select {{ tidemark._list(stream.key, 'stored') }}, stored._tidemark_batch, true as _tidemark_is_gone
    from (select {{ place }}, {{ position }} as _tidemark_position from newest) as spoken
    left join readings on spoken._tidemark_position = readings.copy_position
    inner join {{ tidemark._states(stream) }} as stored
        on {{ tidemark._match_with_nulls(stream.scope, 'stored', 'spoken') }}
    where
        stored._tidemark_batch > coalesce(readings.batch, 0)
        and {{ tidemark._position_is(stream, 'stored', '>', 'spoken') }}
{%- endmacro %}


{# A query for the scope and cursor of each scope's newest extract among `given_rows`. #}
{% macro _newest_by_scope(stream, window) %}
    {% set spoken = tidemark._spoken_for(stream, 'given_rows', tidemark._within(stream, window)) %}
    {{ return(tidemark._highest(spoken, stream.scope, stream.cursor, tidemark._list(stream.scope + stream.cursor))) }}
{% endmacro %}


{% macro _is_of_extract(stream, one, other) %}
    {{ return(
        tidemark._match(stream.cursor, one, other) ~ ' and ' ~ tidemark._match_with_nulls(stream.scope, one, other)
    ) }}
{% endmacro %}
