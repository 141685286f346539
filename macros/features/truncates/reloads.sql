{#
    A table that is emptied and loaded again keeps its rows' old times. Where the version is such a time, those rows
    rank below the truncate, as late ones do. Only a person can tell which they are.
#}

{# The batch with a `doubt`, if it has such rows. That also names their work table, `rows`. #}
{% macro _with_doubt_of_reload(stream, state, batch) %}
    {% if stream.version == stream.cursor %}
        {{ return(batch) }}
    {% endif %}
    {% set rows = tidemark._work_table(
        stream.relation, 'reloaded', tidemark._reloaded_rows(stream, state, batch.staged),
        'Find the rows that follow a truncate, and are older.'
    ) %}
    {% set count = tidemark._value('select count(distinct _tidemark_row) from ' ~ rows, 'Count them.') %}
    {{ return(dict(batch, doubt={
        'reason': 'reloaded',
        'figures': tidemark._count(count, 'row') ~ ' came after a truncate with an earlier ' ~ stream.version[0].name
            ~ ', and so would stay deleted. The table was loaded again, or they are late',
        'rows': rows,
    }) if count else batch) }}
{% endmacro %}


{# A query for the new live rows that follow their partition's last truncate, and rank below it; with its cursor. #}
{% macro _reloaded_rows(stream, state, staged) -%}
    {%- set columns = tidemark._list(tidemark._truncate_columns(stream)) -%}
    {%- set standing = tidemark._recorded_truncates(stream, state) -%}
    {#- A date, or the seconds or less since 1970. Any other version is a place in the log, which a reload has anew. -#}
    {%- set time = '(?:19|20)[0-9]{2}-?[01][0-9]-?[0-3][0-9].*|[12][0-9]{9}(?:[0-9]{3}){0,3}(?:[.][0-9]+)?' -%}
    with unread as (
        select * from {{ staged }} as staged
        where
            _tidemark_problem is null
            {%- if state.checkpoint is not none %}
            and {{ tidemark._cursor_is(stream, '>', state.checkpoint, 'staged') }}
            {%- endif %}
    ),

    truncates as (
        select distinct *
        from (
            select {{ columns }} from unread where {{ tidemark._is_truncate(stream, 'unread') }}
            {%- if standing %}
            union all
            select {{ columns }} from ({{ tidemark._truncate_rows(stream, standing) }}) as standing
            {%- endif %}
            {%- if state.resync_batch %}
            union all
            -- One that has ended leaves its tombstones, which the rest of a reload would meet.
            select {{ columns }} from {{ tidemark._states(stream, staged) }} as stored
            where {{ tidemark._is_truncate(stream, 'stored') }}
            {%- endif %}
        ) as known
        where {{ tidemark._matches(tidemark._as_text(stream.version[0]), time) }}
    )

    select
        {%- for column in stream.cursor %}
        cut.{{ column.sql }} as _tidemark_cut_{{ loop.index }},
        {%- endfor %}
        {{ tidemark._list(stream.identity, 'unread') }},
        unread._tidemark_row
    from unread
    inner join (
        select
            truncates.*,
            rank() over (
                {{ 'partition by ' ~ tidemark._list(stream.partition) if stream.partition }}
                order by {{ tidemark._list(stream.cursor, suffix=' desc') }}
            ) as _tidemark_rank
        from truncates
    ) as cut
        on {{ tidemark._same(stream.partition, 'unread', 'cut') }}
            and {{ tidemark._position_is(stream, 'unread', '>', 'cut') }}
    where
        cut._tidemark_rank = 1 and not unread._tidemark_deleted
        and {{ tidemark._version_is(stream, 'unread', '<', 'cut') }}
{%- endmacro %}
