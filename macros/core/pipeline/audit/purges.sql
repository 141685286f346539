{# Whether a stored row that a log's source lacks has been deleted there, or only purged. #}

{#
    A condition on the row `stored`: the source reaches back to it, so no purge can have taken it. That is judged by the
    cursor, and `by_times` also by any other time that the source is seen to be purged by.
#}
{% macro _is_retained(stream, state, by_times=true) %}
    {# A stream purges nothing, so what a reader of streams lacks has been taken back or deleted. #}
    {% set parents = tidemark._parents(stream.node) %}
    {% if parents and not parents | rejectattr('config.materialized', 'equalto', 'incremental_versioned') | list %}
        {{ return('true') }}
    {% endif %}
    {% set declared = tidemark._declared_bounds(stream) %}
    {% set lowest = tidemark._lowest_retained(stream, declared) %}
    {% if lowest is none %}
        {{ return('false') }}
    {% endif %}
    {% set conditions = [tidemark._cursor_is(stream, '>=', lowest, 'stored', otherwise=false)] %}
    {% do conditions.extend(tidemark._within_kept_times(stream, state))
        if by_times and declared.retained_from is none %}
    {{ return('(' ~ conditions | join(' and ') ~ ')') }}
{% endmacro %}


{#
    Conditions on the row `stored`, one for each time by which the source is purged: several live rows are older than
    all that it has, and it has none of those with another time. A single row is more likely to have been deleted.
#}
{% macro _within_kept_times(stream, state) %}
    {% set times = stream.columns | selectattr('is_time') | reject('in', stream.place) | list %}
    {% if not times %}
        {{ return([]) }}
    {% endif %}
    {% set rows, texts = tidemark._conformed(stream, tidemark._read(stream)), [] %}
    {% set starts %}
        select
            {%- for column in times %}
            {%- set is_older = 'stored.' ~ column.sql ~ ' < oldest.' ~ column.sql %}
            {%- do texts.append(tidemark._as_text(column) ~ ' as time_' ~ loop.index) %}
            case
                when
                    count(case when {{ is_older }} then 1 end) > 1
                    and count(case when {{ is_older }} then given._tidemark_deleted end) = 0
                    then min(oldest.{{ column.sql }})
            end as {{ column.sql }}{{ ',' if not loop.last }}
            {%- endfor %}
        from ({{ tidemark._live_from_source(stream, state) }}) as stored
        cross join (
            select
                {%- for column in times %}
                min({{ column.sql }}) as {{ column.sql }}{{ ',' if not loop.last }}
                {%- endfor %}
            from ({{ rows }}) as given
        ) as oldest
        left join ({{ rows }}) as given on {{ tidemark._match(stream.identity, 'given', 'stored') }}
    {% endset %}
    {% set found = tidemark._row(
        'select ' ~ texts | join(', ') ~ ' from (' ~ starts ~ ') as starts', 'See whether it is purged by another time.'
    ) %}
    {% set conditions = [] %}
    {% for column, start in zip(times, found.values()) if start is not none %}
        {% do conditions.append(
            'coalesce(stored.' ~ column.sql ~ ' >= ' ~ tidemark._literal(start, column.type) ~ ', true)'
        ) %}
    {% endfor %}
    {{ return(conditions) }}
{% endmacro %}


{#
    Whether the source starts later because its rows have moved up, as in a reload, and not because of a purge. It has
    one row for each key and tells no deletes, and since the last whole audit at least as many keys have moved up from
    below its start as it has ever lost there.
#}
{% macro _has_moved_up(stream, state, is_retained) %}
    {% set last = state.audit %}
    {% if stream.flags or not last or tidemark._declared_bounds(stream).retained_from is not none %}
        {{ return(false) }}
    {% endif %}
    {% set live = 'from (' ~ tidemark._live_from_source(stream, state) ~ ') as stored where ' %}
    {% set lost = tidemark._value('select count(*) ' ~ live ~ 'not ' ~ is_retained, 'Count what it has lost.') %}
    {% set seen_to = '(select max(batch) from ' ~ stream.ledger ~ ' where recorded_at <= '
        ~ tidemark._literal(last.audited_at, tidemark._type('timestamp')) ~ ')' if last.is_large else last.batch %}
    {% set changed = '(select * ' ~ live ~ is_retained ~ ' and _tidemark_batch > ' ~ seen_to ~ ')' %}
    {% set moved %}
        select count(*) from (
            select {{ tidemark._list(stream.key) }}
            from ({{ tidemark._entries(stream, keys=changed) }} and entry._tidemark_batch <= {{ seen_to }}) as stored
            group by {{ tidemark._list(stream.key) }}
            having count(case when {{ is_retained }} then 1 end) = 0
        ) as moved
    {% endset %}
    {% set source = '(' ~ tidemark._conformed(stream, tidemark._read(stream)) ~ ') as given' %}
    {{ return(
        lost > 0 and tidemark._value(moved, 'Count the keys that have moved up from there.') >= lost
        and not tidemark._row(tidemark._repeated_keys(stream, source) ~ ' limit 1', 'See whether it has a key twice.')
    ) }}
{% endmacro %}


{# A query for the live rows that were read from the source, and did not come by a resync or a backfill. #}
{% macro _live_from_source(stream, state) -%}
    select * from {{ stream.table }} as stored
    where not stored._tidemark_deleted and not {{ tidemark._is_from_elsewhere(stream, state, 'stored') }}
{%- endmacro %}
