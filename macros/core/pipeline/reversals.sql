{# The batch with its `reversals`: the keys that it returns to a state they left lately, and when that began. #}
{% macro _with_reversals(stream, state, batch) %}
    {% set query %}
        with {{ tidemark._returns(stream, state, batch) }}

        select {{ tidemark._list(stream.key) }}, _tidemark_began
        from ({{ tidemark._highest(
            'select * from returns', stream.key, [tidemark._column('_tidemark_nth', 'integer')], '*'
        ) }}) as latest
        where _tidemark_is_recent
    {% endset %}
    {% set reversals = tidemark._work_table(stream.relation, 'reversals', query, 'Find the keys that go back.') %}
    {% set count = tidemark._value('select count(*) from ' ~ reversals, 'Count them.') %}
    {{ return(dict(batch, reversals=reversals, counts=dict(batch.counts, reversals=count))) }}
{% endmacro %}


{#
    Whether one earlier extract accounts for this one's reversals, as it does after a restore. Values that only wobble
    go back too, but each to another time, while many others stay changed.
#}
{% macro _goes_back_to_one_extract(stream, state, batch, ratio) %}
    {% set changes, most = tidemark._changes(batch), [1.25 * ratio, (1 + ratio) / 2] | min | round(9) %}
    {% set in_scope = batch.extract.in_scope %}
    {% set query %}
        with {{ tidemark._returns(stream, state, batch) }},

        steps as (
            select _tidemark_entered_by as batch, 1 as matched, 0 as written from returns where _tidemark_is_recent
            union all
            select _tidemark_left_by as batch, -1 as matched, 0 as written from returns where _tidemark_is_recent
            union all
            select _tidemark_batch as batch, 0 as matched, count(*) as written
            from {{ tidemark._states(stream, in_scope) }} as stored
            group by _tidemark_batch
        ),

        -- The table as it was before each batch: how many changes go back to it, and how many keys have changed since.
        earlier as (
            select
                sum(sum(matched)) over (order by batch) - sum(matched) as explained,
                sum(sum(written)) over (order by batch desc) as changed_since
            from steps
            group by batch
        )

        select count(*) from earlier
        where explained > {{ ratio }} * {{ changes }} and explained > {{ most }} * least({{ changes }}, changed_since)
    {% endset %}
    {{ return(tidemark._value(query, 'See whether they go back to one extract.') > 0) }}
{% endmacro %}


{# Common table expressions, of which `returns` has a row for each time that a changed key had its new state before. #}
{% macro _returns(stream, state, batch) -%}
    {#- In a log each version has a time of its own, which is no part of the state that it describes. -#}
    {%- set compared = stream.payload | reject('equalto', stream.valid_from) | list
        if stream.version else stream.payload -%}
    {%- set stream = tidemark._with_journal_of(
        stream, 'select * from ' ~ batch.judged ~ ' where _tidemark_effect is not null'
    ) -%}
    {%- set days = stream.settings.gates.reversal_days -%}
    {%- set lately = tidemark._sql('later', tidemark._time_of(state, batch), -days, 'day') -%}
    {%- set by_version = 'partition by ' ~ tidemark._list(stream.key, 'entry')
        ~ ' order by ' ~ tidemark._list(stream.order, 'entry') -%}

    changed as (
        select * from {{ batch.judged }} as judged
        where _tidemark_effect in ('insert', 'update', 'delete')
        {%- if batch.window.late_rows and batch.extract %}
        -- An extract that is loaded again may undo what its own earlier load did.
        and not exists (
            select 1 from {{ tidemark._states(stream) }} as stored
            where
                {{ tidemark._match(stream.key, 'stored', 'judged') }}
                and {{ tidemark._cursor_is(stream, '>=', batch.window.at, 'stored') }}
        )
        {%- endif %}
    ),

    timeline as (
        select
            entry.*,
            row_number() over ({{ by_version }}) as _tidemark_nth,
            coalesce(ledger.copy_at, ledger.recorded_at) as _tidemark_entered_at,
            lead(coalesce(ledger.copy_at, ledger.recorded_at)) over ({{ by_version }}) as _tidemark_left_at,
            lead(entry._tidemark_batch) over ({{ by_version }}) as _tidemark_left_by
        from ({{ tidemark._entries(stream, keys='changed') }}) as entry
        inner join {{ stream.ledger }} as ledger on entry._tidemark_batch = ledger.batch
    ),

    returns as (
        select
            {{ tidemark._list(stream.key, 'changed') }},
            timeline._tidemark_nth,
            timeline._tidemark_left_at >= {{ lately }} as _tidemark_is_recent,
            timeline._tidemark_valid_from as _tidemark_began,
            timeline._tidemark_batch as _tidemark_entered_by,
            timeline._tidemark_left_by
        from changed
        inner join timeline on {{ tidemark._match(stream.key, 'changed', 'timeline') }}
        where
            changed._tidemark_deleted = timeline._tidemark_deleted
            and (changed._tidemark_deleted or {{ tidemark._same(compared, 'changed', 'timeline') }})

        union all

        -- A key was absent before its first entry, unless that came with the first load.
        select
            {{ tidemark._list(stream.key, 'changed') }},
            0 as _tidemark_nth,
            timeline._tidemark_entered_at >= {{ lately }} as _tidemark_is_recent,
            timeline._tidemark_valid_from as _tidemark_began,
            0 as _tidemark_entered_by,
            timeline._tidemark_batch as _tidemark_left_by
        from changed
        inner join timeline on {{ tidemark._match(stream.key, 'changed', 'timeline') }}
        where
            changed._tidemark_deleted and timeline._tidemark_nth = 1
            and timeline._tidemark_batch > ({{ tidemark._first_load(stream) }})
    )
{%- endmacro %}
