{# The judged batch with the tombstones that truncates imply, in the place of the rows that they outrank. #}
{% macro _with_truncated_keys(stream, state, rules, batch) %}
    {% set standing, key = batch.truncates.standing, stream.key %}
    {% do tidemark._require_ordered_truncates(stream, batch) if standing %}
    {% set implied = standing and tidemark._implied_tombstones(
        stream, standing, batch.truncates.is_whole, batch.judged, rules.get('spared')
    ) %}
    {% if not implied %}
        {{ return(batch) }}
    {% endif %}

    {% set earlier = 'select * from (' ~ tidemark._truncate_rows(stream, standing) ~ ') as standing '
        ~ 'where _tidemark_batch < ' ~ state.next_batch %}
    {% set query %}
        with compared as (
            select
                implied.*,
                coalesce(not stored._tidemark_deleted, false) as _tidemark_was_live,
                coalesce({{ tidemark._version_is(stream, 'implied', '<', 'stored') }}, false) as _tidemark_is_below,
                coalesce({{ tidemark._version_is(stream, 'implied', '<', 'judged') }}, false) or row_number() over (
                    partition by {{ tidemark._list(key, 'implied') }}
                    order by {{ tidemark._list(stream.version, 'implied', ' desc') }}
                ) > 1 as _tidemark_is_outranked
            from {{ implied.table }} as implied
            left join {{ tidemark._states(stream, implied.table) }} as stored
                on {{ tidemark._match(key, 'implied', 'stored') }}
            left join {{ batch.judged }} as judged
                on {{ tidemark._match(key, 'implied', 'judged') }} and judged._tidemark_effect is not null
        )

        select
            {{ tidemark._list(stream.row, 'judged') }},
            case
                when judged._tidemark_verdict = 'applied' and earlier._tidemark_name is not null
                    then '{{ rules.late_verdict }}'
                else judged._tidemark_verdict
            end as _tidemark_verdict,
            judged._tidemark_problem,
            case when winner._tidemark_deleted is null then judged._tidemark_effect end as _tidemark_effect,
            judged._tidemark_valid_from,
            judged._tidemark_is_known,
            judged._tidemark_stands
        from {{ batch.judged }} as judged
        left join (select * from compared where not _tidemark_is_below and not _tidemark_is_outranked) as winner
            on {{ tidemark._match(key, 'judged', 'winner') }}
        left join (
            {{ tidemark._highest_truncates(stream, earlier) }}
        ) as earlier on not judged._tidemark_deleted and {{ tidemark._truncates_row(stream, 'earlier', 'judged') }}

        union all

        select
            {{ tidemark._list(stream.row) }},
            case
                when {{ rules.is_correction or 'false' }} then 'corrected'
                when _tidemark_is_below then '{{ rules.late_verdict }}'
                else 'applied'
            end,
            null,
            case when not _tidemark_is_below and not _tidemark_is_outranked then {{ tidemark._effect() }} end,
            _tidemark_valid_from,
            false,
            true
        from compared
    {% endset %}
    {{ return(tidemark._with_verdicts(stream, batch, query, 'cut_' ~ local_md5(batch.judged | string)[:8])) }}
{% endmacro %}


{# A truncate ranks versions across keys, so text must sort rightly there too. #}
{% macro _require_ordered_truncates(stream, batch) %}
    {% set columns = tidemark._list(tidemark._truncate_identity(stream)) %}
    {% set rows %}
        select {{ columns }} from ({{ tidemark._truncate_rows(stream, batch.truncates.standing) }}) as standing
        union all
        select {{ columns }} from {{ batch.judged }} where _tidemark_problem is null
        {%- if batch.truncates.is_whole %}
        union all
        select {{ columns }} from {{ stream.table }} as stored where not _tidemark_deleted
        {%- endif %}
    {% endset %}
    {% do tidemark._require_ordered_texts(stream, rows, tidemark._truncate_scope(stream)) %}
{% endmacro %}


{#
    The tombstones that `truncates` imply and the journal lacks, as a work `table` and its number of `rows`; or none.
    They are those for what a `judged` table accepts, and if `is_whole`, for all of the journal; but not for the keys
    in the relation `spared`.
#}
{% macro _implied_tombstones(stream, truncates, is_whole, judged=none, spared=none) %}
    {% set row, scope = tidemark._list(stream.row), tidemark._truncate_scope(stream) %}
    {% set in_order = ('partition by ' ~ tidemark._list(scope) ~ ' ' if scope else '')
        ~ 'order by ' ~ tidemark._list(stream.version) %}
    {% set entries = '(' ~ tidemark._entries(stream) ~ ')' %}
    {% set accepted = '(select * from ' ~ judged ~ ' where ' ~ tidemark._is_accepted() ~ ')' if judged else none %}
    {% set values, previous = {stream.truncates.name: 'true'}, [] %}
    {% for column in tidemark._truncate_columns(stream) %}
        {% do values.update({column.name: 'next_up.' ~ column.sql}) %}
    {% endfor %}

    {% set query %}
        with truncates as (
            select
                standing.*,
                {%- for column in stream.version %}
                {%- do previous.append('next_up._tidemark_previous_' ~ loop.index) %}
                lag({{ column.sql }}) over ({{ in_order }}) as _tidemark_previous_{{ loop.index }}
                {{- ',' if not loop.last }}
                {%- endfor %}
            from ({{ tidemark._truncate_rows(stream, truncates) }}) as standing
        ),

        versions as (
            {%- for rows in [accepted, is_whole and entries] | select %}
            select {{ row }}, {{ 'true' if rows == accepted else 'false' }} as _tidemark_is_new
            from {{ rows }} as known
            where not _tidemark_deleted{{ ' and not ' ~ tidemark._is_among(stream.key, spared, 'known') if spared }}
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ),

        implied as (
            select
                {{ tidemark._tombstone(stream, 'entry', values=values) }},
                {{ tidemark._as_utc(stream.valid_from, 'next_up') if stream.valid_from
                    else tidemark._cast('null', 'timestamp') }} as _tidemark_valid_from,
                row_number() over (
                    partition by {{ tidemark._list(stream.key, 'entry') }}, next_up._tidemark_name
                    order by {{ tidemark._list(stream.version, 'entry', ' desc') }}, entry._tidemark_is_new desc
                ) as _tidemark_rank
            from versions as entry
            inner join truncates as next_up on {{ tidemark._truncates_row(stream, 'next_up', 'entry') }}
                and coalesce({{ tidemark._compare(
                    tidemark._expressions(stream.version, 'entry'), '>=', previous
                ) }}, true)
        )

        select {{ row }}, _tidemark_valid_from
        from implied
        where
            _tidemark_rank = 1
            {%- for rows in [accepted, entries] | select %}
            and not {{ tidemark._is_among(stream.identity, rows, 'implied') }}
            {%- endfor %}
    {% endset %}
    {% set table = tidemark._work_table(stream.relation, 'implied', query, 'Find the keys that a truncate deletes.') %}
    {% set count = tidemark._value('select count(*) from ' ~ table, 'Count them.') %}
    {{ return({'table': table, 'rows': count} if count else none) }}
{% endmacro %}
