{% macro _against_log(stream, state) %}
    {% set window = tidemark._window(after=state.resync_position, to=state.checkpoint) %}
    {% set key, has_lookback = tidemark._list(stream.key), stream.settings.lookback is not none %}
    {% set declared = tidemark._declared_bounds(stream) %}
    {% set later = tidemark._read(stream, tidemark._window(after=state.checkpoint)) %}

    {% set lowest = tidemark._lowest_retained(stream, declared) %}
    {% set is_discarded = 'true' if lowest is none
        else tidemark._cursor_is(stream, '<', lowest, 'stored', otherwise=true) %}
    {% set kept_times = tidemark._within_kept_times(stream, state) if declared.retained_from is none else [] %}
    {% set ranked %}
        select
            counted.*,
            0 as _tidemark_batch,
            row_number() over (
                partition by {{ tidemark._list(stream.identity) }} order by {{ tidemark._list(stream.place) }}
            ) as _tidemark_nth
        from source_rows as counted
        where _tidemark_problem is null and not _tidemark_is_aside and not _tidemark_is_unread
            and not {{ tidemark._any('is_implied', stream, 'counted') or 'false' }}
    {% endset %}
    {% set versions = tidemark._filled(
        stream, 'select * from (' ~ ranked ~ ') as ranked where _tidemark_nth = 1', stream.key, keep_unfilled=true
    ) %}

    {% set query %}
        -- Joins, since an engine may run a subquery in a select list once for each row. What they repeat is not ranked.
        with source_rows as (
            select
                source_row.*,
                {{ 'aside._tidemark_batch is not null' if state.last_set_aside else 'false' }} as _tidemark_is_aside,
                {%- if has_lookback %}
                -- The next run's lookback will still find it.
                entry._tidemark_batch is null and source_row.{{ stream.cursor[0].sql }} >= {{
                    tidemark._overlap_start(stream, state.checkpoint, 'source_row')
                }}
                {%- else %}
                false
                {%- endif %} as _tidemark_is_unread
            from ({{ tidemark._conformed(stream, tidemark._read(stream, window)) }}) as source_row
            {%- if state.last_set_aside %}
            left join (
                select * from ({{ tidemark._set_aside(stream, state) }}) as aside
                where {{ tidemark._none_null(stream.key) }}
            ) as aside on {{ tidemark._is_set_aside_row(stream, state, 'source_row') }}
            {%- endif %}
            {%- if has_lookback %}
            left join ({{ tidemark._entries(stream) }}) as entry
                on {{ tidemark._match(stream.identity, 'entry', 'source_row') }}
            {%- endif %}
        ),

        newest as (
            {{ tidemark._highest(versions, stream.key, stream.version, tidemark._list(stream.row)) }}
        ),

        differences as (
            {{ tidemark._differences(
                stream.key,
                stream.payload + stream.version | reject('in', stream.key) | list,
                expected=tidemark._through(
                    'expected_rows', stream, state, is_discarded, 'select * from newest where not _tidemark_deleted'
                ),
                actual='select * from ' ~ stream.table ~ ' where not _tidemark_deleted',
                unknown=stream.placeholder
            ) }}
        ),

        -- Only a row that the journal vouches for, and that is ahead of what the source shows, can be explained.
        ahead as (
            select stored.*, newest._tidemark_deleted is null as _tidemark_is_alone
            from {{ tidemark._states(stream) }} as stored
            left join newest on {{ tidemark._match(stream.key, 'newest', 'stored') }}
            where
                exists (select 1 from differences where {{ tidemark._match(stream.key, 'differences', 'stored') }})
                and coalesce({{ tidemark._version_is(stream, 'stored', '>', 'newest') }}, true)
                and exists (
                    select 1 from {{ stream.journal }} as entry
                    where
                        {{ tidemark._match(stream.identity, 'entry', 'stored') }}
                        and entry._tidemark_batch = stored._tidemark_batch
                )
        )

        select
            differences.*,
            case
                when stored._tidemark_batch is null or differences._tidemark_difference = 'duplicate' then null
                {%- if has_lookback %}
                when stored._tidemark_is_alone and waiting._tidemark_reason is not null then waiting._tidemark_reason
                {%- endif %}
                when {{ is_discarded }} or {{ tidemark._is_from_elsewhere(stream, state, 'stored') }} then 'uncovered'
                {%- for is_kept in kept_times %}
                when not {{ is_kept }} then 'uncovered'
                {%- endfor %}
                when not stored._tidemark_is_alone then null
                else waiting._tidemark_reason
            end as _tidemark_explained_as
        from differences
        left join ahead as stored on {{ tidemark._match(stream.key, 'stored', 'differences') }}
        left join (
            select {{ key }}, max(_tidemark_reason) as _tidemark_reason
            from (
                select {{ key }}, case when _tidemark_is_aside then 'set_aside' else 'lagging' end as _tidemark_reason
                from source_rows
                where _tidemark_is_aside or _tidemark_is_unread
                union all
                select {{ key }}, 'lagging'
                from ({{ tidemark._conformed(stream, later) }}) as later
            ) as reasons
            group by {{ key }}
        ) as waiting on {{ tidemark._match(stream.key, 'waiting', 'differences') }}
    {% endset %}
    {{ return({'query': query, 'note': 'they came by a resync or backfill'
        ~ (', or from before ' ~ tidemark._shown(lowest) ~ ', where the source now starts' if lowest is not none
            else ', or from the source, which is now empty')}) }}
{% endmacro %}
