{# The batch with its `reversals`: the keys that it returns to a state they left lately, and when that began. #}
{% macro _with_reversals(stream, state, batch) %}
    {% set key, order = tidemark._list(stream.key), tidemark._list(stream.order, 'entry') %}
    {# In a log each version has a time of its own, which is no part of the state that it describes. #}
    {% set compared = stream.payload | reject('equalto', stream.valid_from) | list
        if stream.version else stream.payload %}
    {% set lately = tidemark._time_of(state, batch) ~ " - interval '" ~ stream.settings.gates.reversal_days ~ "' day" %}

    {% set query %}
        with changed as (
            select * from {{ batch.judged }} where _tidemark_effect in ('insert', 'update', 'delete')
        ),

        timeline as (
            select
                entry.*,
                row_number() over by_version as _tidemark_nth,
                coalesce(ledger.copy_at, ledger.recorded_at) as _tidemark_entered_at,
                lead(coalesce(ledger.copy_at, ledger.recorded_at)) over by_version as _tidemark_left_at
            from ({{ tidemark._entries(stream, keys='changed') }}) as entry
            inner join {{ stream.ledger }} as ledger on entry._tidemark_batch = ledger.batch
            window by_version as (partition by {{ tidemark._list(stream.key, 'entry') }} order by {{ order }})
        ),

        returns as (
            select
                {{ tidemark._list(stream.key, 'changed') }},
                timeline._tidemark_nth,
                timeline._tidemark_left_at,
                timeline._tidemark_valid_from as _tidemark_began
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
                timeline._tidemark_entered_at as _tidemark_left_at,
                timeline._tidemark_valid_from as _tidemark_began
            from changed
            inner join timeline on {{ tidemark._match(stream.key, 'changed', 'timeline') }}
            where
                changed._tidemark_deleted and timeline._tidemark_nth = 1
                and timeline._tidemark_batch > ({{ tidemark._first_load(stream) }})
        )

        select {{ key }}, _tidemark_began
        from ({{ tidemark._highest(
            'select * from returns', stream.key, [tidemark._column('_tidemark_nth', 'integer')], '*'
        ) }}) as latest
        where _tidemark_left_at >= {{ lately }}
    {% endset %}
    {% set reversals = tidemark._work_table(stream.relation, 'reversals', query, 'Find the keys that go back.') %}
    {% set count = tidemark._value('select count(*) from ' ~ reversals, 'Count them.') %}
    {{ return(dict(batch, reversals=reversals, counts=dict(batch.counts, reversals=count))) }}
{% endmacro %}
