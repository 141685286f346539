{# What of a stream was superseded before a horizon, as `remove` writes. #}

{#
    The journal's rows that lie below a floor. An entry stays if a later batch withdraws it, or if it has a value that
    the floors above it were not sent. A withdrawal at a floor's own version stays, to keep that row out.
#}
{% macro _superseded_entries(stream, state, horizon) %}
    {% set identity = tidemark._list(stream.identity) %}
    {% set fills = stream.inherited if stream.version else [] %}
    {% set starts = tidemark._stretch_starts(stream, horizon) %}
    {% set above %}
        partition by {{ tidemark._list(stream.key) }}
        order by
            {%- for column in stream.version %} {{ column.sql }} desc,{% endfor %}
            {{ 'case when _tidemark_withdraws is null then 1 else 0 end,' if stream.version }}
            _tidemark_origin desc
        rows between unbounded preceding and 1 preceding
    {% endset %}
    {% set query %}
        with entries as (
            select
                entry.*,
                coalesce(entry._tidemark_withdraws, entry._tidemark_batch) as _tidemark_origin,
                withdrawal._tidemark_batch as _tidemark_withdrawn_by,
                entry._tidemark_withdraws is null and withdrawal._tidemark_batch is null
                and entry._tidemark_valid_from <= {{ horizon.time }} as _tidemark_is_floor
            from {{ stream.journal }} as entry
            left join {{ stream.journal }} as withdrawal
                on entry._tidemark_withdraws is null and {{ tidemark._withdraws(stream) }}
            where entry._tidemark_batch <= {{ horizon.batch }}
        ),

        ranked as (
            select
                entries.*,
                {%- if fills %}
                {%- for column in fills %}
                ({{ column.sql }} = {{ tidemark._literal(stream.placeholder) }} or count(case
                    when _tidemark_is_floor and not {{
                        tidemark._lacks_a_value(dict(stream, inherited=[column]), 'entries')
                    }} then 1
                end) over ({{ above }}) > 0){{ ' and' if not loop.last }}
                {%- endfor %} as _tidemark_is_outsent,
                count(case when _tidemark_is_floor and not {{ tidemark._lacks_a_value(stream, 'entries') }} then 1 end)
                    over ({{ above }}) as _tidemark_wholes,
                {%- endif %}
                count(case when _tidemark_is_floor then 1 end) over ({{ above }}) as _tidemark_floors
            from entries
        )

        select {{ identity }}, _tidemark_batch, _tidemark_origin
        from ranked
        where
            _tidemark_floors > 0 and coalesce(_tidemark_withdrawn_by, 0) <= {{ horizon.batch }}
            and {{ tidemark._is_behind_the_window(stream, state) }}
            {%- if starts %}
            and not {{ tidemark._is_in_last_stretch(stream, starts, 'ranked', '_tidemark_origin') }}
            {%- endif %}
            {%- if fills %}
            and (_tidemark_wholes > 0 or ({{ tidemark._lacks_a_value(stream, 'ranked') }} and _tidemark_is_outsent))
            {%- endif %}
    {% endset %}
    {% set row = tidemark._own_name(stream.journal) %}
    {% set superseded = tidemark._work_table(stream.relation, 'superseded', query, 'Find the superseded entries.') %}
    {{ return(tidemark._remove(stream.journal, 'exists (select 1 from ' ~ superseded ~ ' as gone where '
        ~ tidemark._match(stream.identity + stream.order[-1:], 'gone', row) ~ ' and gone._tidemark_origin = coalesce('
        ~ row ~ '._tidemark_withdraws, ' ~ row ~ '._tidemark_batch))')) }}
{% endmacro %}


{# A condition: the row `alias`, whose entry came in `batch`, is at or above its key's row in `starts`. #}
{% macro _is_in_last_stretch(stream, starts, alias, batch='_tidemark_batch') -%}
    {%- set rank = tidemark._expressions(stream.version, alias) + [alias ~ '.' ~ batch] -%}
    exists (
        select 1 from {{ starts }} as began
        where
            {{ tidemark._match(stream.key, 'began', alias) }}
            and {{ tidemark._compare(rank, '>=', tidemark._expressions(stream.order, 'began')) }}
    )
{%- endmacro %}


{# A condition: no run will read the row again by its lookback, and it is not at the checkpoint itself. #}
{% macro _is_behind_the_window(stream, state) %}
    {% if not stream.version or state.checkpoint is none %}
        {{ return('true') }}
    {% endif %}
    {{ return('coalesce(' ~ (
        stream.cursor[0].sql ~ ' < ' ~ tidemark._overlap_start(stream, state.checkpoint) if stream.settings.lookback
        else tidemark._cursor_is(stream, '<', state.checkpoint)
    ) ~ ', true)') }}
{% endmacro %}


{# Old held copies, and rows for which something better has come. A log's rejected rows stay until then too. #}
{% macro _superseded_quarantine(stream, state, horizon) %}
    {% set row = tidemark._own_name(stream.quarantine) %}
    {% set query %}
        select distinct
            {{ tidemark._list(stream.identity, 'aside') }},
            aside._tidemark_batch,
            aside._tidemark_problem is null as _tidemark_is_valid
        from {{ stream.quarantine }} as aside
        inner join ({{ tidemark._highest(
            tidemark._floors(stream, horizon, keys=stream.quarantine), stream.key, stream.order,
            tidemark._list(stream.identity) ~ ', _tidemark_batch'
        ) }}) as key_floor on {{ tidemark._match(stream.key, 'key_floor', 'aside') }}
        where
            key_floor._tidemark_batch > aside._tidemark_batch
            {%- if stream.version %}
            and aside._tidemark_problem is not null
            and coalesce({{ tidemark._version_is(stream, 'key_floor', '>=', 'aside') }}, true)
            or {{ tidemark._version_is(stream, 'key_floor', '>', 'aside') }}
            {%- endif %}
    {% endset %}
    {% set outranked = tidemark._work_table(stream.relation, 'outranked', query, 'Find what has been overtaken.') %}
    {% set is_outranked %}
        exists (
            select 1 from {{ outranked }} as gone
            where
                {{ tidemark._match(stream.key + stream.order[-1:], 'gone', row) }}
                and {{ tidemark._match_with_nulls(stream.version, 'gone', row) }}
                and gone._tidemark_is_valid = ({{ row }}._tidemark_problem is null)
        )
    {% endset %}
    {% set rejected = tidemark._ledger_rows(stream, "decision = 'reject'") | map(attribute='refers_to') | list
        if stream.version else [] %}
    {% set is_whole = not (stream.version or stream.inherited or tidemark._mode(stream).is_partial) %}
    {% set replaced_below = tidemark._value(
        'select max(batch) from (' ~ tidemark._standing_batches(stream) ~ ') as standing where batch <= '
        ~ horizon.last, 'Find the last extract before the horizon.'
    ) if is_whole else none %}
    {% set is_old = '_tidemark_batch <= ' ~ horizon.last ~ ' and _tidemark_batch <> ' ~ (state.held_batch or 0) %}
    {% set is_replaced = "((_tidemark_reason = 'held' and _tidemark_batch not in (" ~ ([0] + rejected) | join(', ')
        ~ ')) or _tidemark_batch < ' ~ (replaced_below or 0) ~ ')' %}
    {{ return([
        tidemark._remove(stream.quarantine, is_old ~ ' and ' ~ is_replaced),
        tidemark._remove(stream.quarantine, [
            is_old, 'not ' ~ is_replaced, is_outranked, tidemark._is_behind_the_window(stream, state),
        ] | join(' and ')),
    ]) }}
{% endmacro %}


{# The beliefs that no question about the horizon or later needs, and the events that are done with. #}
{% macro _superseded_downstream(stream, horizon) %}
    {% set removals, outbox = [], tidemark._outbox(stream) %}
    {% set starts = tidemark._stretch_starts(stream, horizon) %}
    {% for snapshot in tidemark._snapshots_of(stream) if tidemark._columns_of(snapshot) %}
        {% do tidemark._lock(snapshot) %}
        {% set row = tidemark._own_name(snapshot) %}
        {% set is_cut = ' and not ' ~ tidemark._is_in_last_stretch(stream, starts, row) if starts else '' %}
        {% set is_given_up = 'coalesce(dbt_valid_to < ' ~ horizon.time ~ ', false)' %}
        {% set has_ended = '_tidemark_valid_to <= ' ~ horizon.time ~ ' and dbt_valid_from < ' ~ horizon.time %}
        {% do removals.extend([
            tidemark._remove(snapshot, is_given_up),
            tidemark._remove(snapshot, 'not ' ~ is_given_up ~ ' and ' ~ has_ended ~ is_cut),
        ]) %}
    {% endfor %}
    {% for subscriber in tidemark._subscribers(stream) %}
        {% set is_old = ' and recorded_at < ' ~ horizon.time %}
        {% do removals.extend([
            tidemark._remove(outbox.queue, tidemark._queued_between(subscriber.name, 0, subscriber.settled) ~ is_old),
            tidemark._remove(
                outbox.dead_letters,
                tidemark._of_subscriber(subscriber.name) ~ ' and superseded_by is not null' ~ is_old
            ),
        ]) %}
    {% endfor %}
    {{ return(removals) }}
{% endmacro %}
