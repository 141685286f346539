{# What the audit finds in a log. #}

{# The `late` rows in a window, as a work `table` and how many `rows` it has; or words for how the log is `rewound`. #}
{% macro _late_changes(stream, state, bound, window, audit) %}
    {% set passed %}
        select * from ({{ tidemark._conformed(stream, tidemark._read(stream, window)) }}) as given
        {%- if stream.settings.lookback is not none %}
        -- The run reads the others again in any case.
        where given.{{ stream.cursor[0].sql }} < {{ tidemark._overlap_start(stream, state.checkpoint, 'given') }}
        {%- endif %}
    {% endset %}
    {% set table = tidemark._work_table(
        stream.relation, 'late', tidemark._unread_changes(stream, state, passed), 'Find the rows that were never read.'
    ) %}
    {% set late = {'table': table, 'rows': tidemark._value('select count(*) from ' ~ table, 'Count them.')} %}

    {# Under another logic, the same rows may have other keys. #}
    {% set rewound = audit.may_hold and not audit.is_new_logic and (
        (late.rows and tidemark._replaced_end(stream, state, window, table))
        or tidemark._reused_positions(stream, state, passed, late)
    ) %}
    {% do tidemark._drop_work_tables(stream.relation) if not late.rows %}
    {{ return({'rewound': rewound, 'late': late if late.rows else none}) }}
{% endmacro %}


{# A query for those of the conformed `rows` whose version the journal lacks, and that nothing has kept out. #}
{% macro _unread_changes(stream, state, rows) -%}
    {%- set unknown -%}
        select * from ({{ rows }}) as given
        where not exists (
            select 1 from ({{ tidemark._entries(stream) }}) as entry
            where
                {{ tidemark._match(stream.identity, 'entry', 'given') }}
                and not {{ tidemark._any('is_implied', stream, 'entry') or 'false' }}
        )
    {%- endset -%}
    select * from {{ tidemark._apart(unknown) }} as given
    where
        true
        {%- for condition in tidemark._at('leaves_no_entry', stream, state, 'given') %}
        and not {{ condition }}
        {%- endfor %}
        {%- if state.last_set_aside %}
        and not exists (
            select 1 from ({{ tidemark._set_aside(stream, state) }}) as aside
            where
                aside._tidemark_kept_out <> 'undecided'
                and {{ tidemark._match_with_nulls(stream.identity, 'given', 'aside') }}
                and (
                    {{ tidemark._same(stream.place, 'given', 'aside') }}
                    or {{ tidemark._same(stream.content, 'given', 'aside') }}
                )
        )
        {%- endif %}
{%- endmacro %}


{# A log that was emptied or restored ends in `late` rows, and has lost stored ones that stood there or later. #}
{% macro _replaced_end(stream, state, window, late) %}
    {% set read = 'select * from (' ~ tidemark._conformed(stream, tidemark._read(stream, window))
        ~ ') as given where not ' ~ tidemark._is_among(stream.identity + stream.place, late, 'given') %}
    {% set top = tidemark._value(tidemark._pick_position(stream, read, 'desc'), 'Find the last row that was read.') %}
    {% set above = 'select * from ' ~ late ~ ' where ' ~ tidemark._within(stream, tidemark._window(after=top)) %}
    {% set ends = tidemark._row(
        'select (' ~ tidemark._pick_position(stream, above) ~ ') as lowest, ('
            ~ tidemark._pick_position(stream, above, 'desc') ~ ') as highest',
        'Find the late rows above it.'
    ) %}
    {% set is_replaced = ends.lowest is not none and tidemark._row(
        'select 1 as found from (' ~ tidemark._unlike_log(
            stream, state, window, tidemark._cursor_is(stream, '>=', ends.lowest, 'stored', otherwise=false)
        ) ~ ') as unlike where _tidemark_is_gone limit 1',
        'See whether stored rows have made way for them.'
    ) %}
    {{ return(is_replaced and 'the checkpoint is ' ~ tidemark._shown(state.checkpoint) ~ ", but the source's rows at "
        ~ tidemark._shown(ends.highest) ~ ' were never read') }}
{% endmacro %}


{#
    A log whose numbers have each had one row now has others under them, as when a topic is made anew. Where the cursor
    is the version, those would lose to older rows, so one is enough. So is one that is far below all that was read.
#}
{% macro _reused_positions(stream, state, passed, late) %}
    {% set leading, place = stream.cursor[0], tidemark._list(stream.place) %}
    {% set orders_rows = stream.version[0] in stream.cursor %}
    {% if leading.kind not in ('integer', 'number') or not (late.rows or orders_rows) %}
        {{ return(none) }}
    {% endif %}
    {% set entries -%}
        select * from ({{ tidemark._entries(stream) }}) as entry
        where
            not {{ tidemark._is_from_elsewhere(stream, state, 'entry') }}
            and not {{ tidemark._any('is_implied', stream, 'entry') or 'false' }}
    {%- endset %}
    {% set lowest = tidemark._value(tidemark._pick_position(stream, entries), 'Find the first position that was read.')
        if orders_rows and late.rows else none %}
    {% set known = tidemark._list(stream.place + stream.identity | reject('in', stream.place) | list) %}
    {% set hash = tidemark._row_hash(stream.content) %}
    {% set query %}
        with reused as (
            select distinct {{ place }} from (
                select {{ place }} from {{ late.table }} as late
                where _tidemark_problem is null and exists (
                    select 1 from ({{ entries }}) as entry
                    where
                        {{ tidemark._match(stream.place, 'entry', 'late') }}
                        and not ({{ tidemark._match(stream.key, 'entry', 'late') }})
                )
                {%- if orders_rows %}

                union all

                select {{ place }} from ({{ passed }}) as given
                where _tidemark_problem is null
                    {%- for condition in tidemark._at('leaves_no_entry', stream, state, 'given') %}
                    and not {{ condition }}
                    {%- endfor %}
                group by {{ known }}
                having min({{ hash }}) <> max({{ hash }})
                {%- endif %}
                {%- if lowest is not none %}

                union all

                select {{ place }} from {{ late.table }} as late
                where
                    late.{{ leading.sql }}
                    < {{ tidemark._position_values(stream, lowest, 'late')[leading.name] }} / 2 - 5
                    and {{ tidemark._is_among(stream.key, tidemark._states(stream), 'late') }}
                {%- endif %}
            ) as doubled
            where {{ tidemark._cursor_is(stream, '<', state.checkpoint) }}
        )

        select
            (select count(*) from reused) as positions,
            ({{ tidemark._pick_position(stream, 'select * from reused') }}) as lowest
    {% endset %}
    {% set reused = tidemark._row(query, 'Look for positions that are used again.') %}
    {% if reused.positions < (1 if orders_rows else 2) %}
        {{ return(none) }}
    {% endif %}

    {% set shared %}
        select 1 as found
        from (
            select {{ place }}
            from (select distinct {{ known }} from ({{ entries }}) as entry) as changes
            union all
            select {{ place }}
            from (
                select distinct {{ known }}, {{ hash }} as _tidemark_hash
                from ({{ tidemark._set_aside(stream, state) }}) as aside
            ) as others
        ) as known
        group by {{ place }}
        having count(*) > 1
        limit 1
    {% endset %}
    {{ return(not tidemark._row(shared, 'See whether rows have shared a position before.')
        and 'the checkpoint is ' ~ tidemark._shown(state.checkpoint) ~ ', but the source has new rows at '
        ~ tidemark._count(reused.positions, 'position') ~ ' that it had passed, from '
        ~ tidemark._shown(reused.lowest) ~ ' on') }}
{% endmacro %}


{#
    A query for the key, place and times of each stored row in a window, if it `is_covered`, that the source now gives
    otherwise, or that _tidemark_is_gone: the source has nothing of its key from there on. With _tidemark_is_lacking it
    has nothing of the key at all. A row that has moved up, or that compaction has replaced, is neither.
#}
{% macro _unlike_log(stream, state, window, is_covered) -%}
    {%- set known = (stream.identity + stream.place + stream.columns | selectattr('is_time') | list)
        | unique(case_sensitive=true, attribute='name') | list -%}
    {%- set is_level = tidemark._match(stream.version, 'given', 'stored') -%}
    {%- set is_same = tidemark._gives_the_same(stream, 'given', 'stored') -%}
    {%- set stored -%}
        select * from {{ tidemark._states(stream) }} as stored
        where
            {{ tidemark._within(stream, window) }} and {{ is_covered }}
            and not {{ tidemark._is_from_elsewhere(stream, state, 'stored') }}
            and not {{ tidemark._any('is_implied', stream, 'stored') or 'false' }}
    {%- endset -%}
    {%- set pairs -%}
        select
            {{ tidemark._list(known, 'stored') }},
            stored._tidemark_deleted,
            case
                when given._tidemark_deleted is null then 0
                when {{ is_level }} and {{ is_same }} then 4
                when
                    {{ tidemark._match(stream.place, 'given', 'stored') }}
                    and coalesce({{ tidemark._version_is(stream, 'given', '<=', 'stored') }}, true)
                    then 3
                when
                    {{ tidemark._match(stream.dividers, 'given', 'stored') }}
                    and {{ tidemark._position_is(stream, 'stored', '>', 'given') }}
                    then 1
                else 2
            end as _tidemark_likeness,
            case
                when
                    {{ is_level }} and given._tidemark_problem is null and not {{ is_same }}
                    and {{ tidemark._cursor_is(stream, '<=', window.to, 'given') }}
                    then 1
            end as _tidemark_rival
        from ({{ stored }}) as stored
        left join ({{ tidemark._conformed(stream, tidemark._read(stream, dict(window, to=none))) }}) as given
            on {{ tidemark._match(stream.key, 'given', 'stored') }}
    {%- endset -%}
    with unlike as (
        -- Its key's likest row is 4: the same, 3: another in its place, 2: a later one, 1: an earlier one, 0: none.
        select
            {{ tidemark._list(known) }},
            case when _tidemark_deleted then 4 else max(_tidemark_likeness) end as _tidemark_likeness
        from {{ tidemark._apart(pairs) }} as pairs
        group by {{ tidemark._list(known) }}, _tidemark_deleted
        having count(_tidemark_rival) > 0 or (not _tidemark_deleted and max(pairs._tidemark_likeness) in (0, 1, 3))
    )

    select
        {{ tidemark._list(known) }},
        _tidemark_likeness < 2 as _tidemark_is_gone,
        _tidemark_likeness = 0 as _tidemark_is_lacking
    from unlike
    -- Another row of the same version is no news if it has been kept out.
    where not exists (
        select 1 from ({{ tidemark._kept_out(stream) }}) as aside
        where unlike._tidemark_likeness in (2, 4) and {{ tidemark._match(stream.identity, 'aside', 'unlike') }}
    )
{%- endmacro %}
