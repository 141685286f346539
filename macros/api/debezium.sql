{% macro debezium(
    events, key=none, columns=none, position=['_tidemark_load', '_tidemark_line'], value=none, table=none,
    connector=none, partition=none
) -%}
    {%- set feed = tidemark._debezium_feed(events, key, columns, position, value, table, connector, partition) -%}
    {%- set at = feed.place | join(', ') -%}
    {%- set version = '_version, ' if connector else '' -%}
    {%- set old_key, new_key = [], [] -%}
    {%- for column in feed.key -%}
        {%- do old_key.append(tidemark._json_field('_before', column.name)) -%}
        {%- do new_key.append(tidemark._json_field('_after', column.name)) -%}
    {%- endfor -%}
    (
        with {{ '_arrived' if connector else '_events' }} as (
            {{ tidemark._debezium_events(feed, tidemark.in_window(feed.position, partition=feed.partition or none)) }}
        ),
        {%- if connector %}

        _events as (
            {{ tidemark._debezium_versioned(feed, '_arrived') }}
        ),
        {%- endif %}

        _texts as (
            select
                {{ at }}, {{ version }}{{ tidemark._debezium_texts(feed, '_after') }},
                false as _deleted, _op = 't' as _is_truncate, _changed_at, _problem
            from _events
            where _op <> 'd'

            union all

            -- A delete, or the old key of an update that changed it.
            select
                {{ at }}, {{ version }}{{ tidemark._debezium_texts(feed, '_before', only_key=true) }},
                true, false, _changed_at, _problem
            from _events
            where _op = 'd' or (
                _op = 'u' and _problem is null and {{ old_key | join(' is not null and ') }} is not null
                and ({{ zip(old_key, new_key) | map('join', ' <> ') | join(' or ') }})
            )
            {%- if not (feed.truncates or feed.partition) %}

            union all

            -- A truncate names no key, so it deletes each that came before it.
            select distinct
                _truncate.{{ feed.position | join(', _truncate.') }}, {{ version }}
                {{ tidemark._debezium_texts(feed, '_earlier._after', only_key=true) }},
                true, false, _truncate._changed_at, _earlier._problem
            from ({{ tidemark._debezium_events(feed, 'true') }}) as _earlier
            inner join _events as _truncate on {{ tidemark._compare(
                tidemark._qualified('_earlier', feed.position), '<', tidemark._qualified('_truncate', feed.position)
            ) }}
            where
                _truncate._op = 't' and _earlier._op <> 'd' and _earlier._problem is null
                and exists (select 1 from _events where _op = 't')
            {%- endif %}
        )

        select
            {{ at }}, {{ version }}
            {%- for column in feed.columns %}
            {{ tidemark._debezium_value(feed, column) }} as {{ column.sql }},
            {%- endfor %}
            _deleted,
            {%- if feed.truncates %}
            _is_truncate as {{ tidemark._quote(feed.truncates) }},
            {%- endif %}
            _changed_at,
            coalesce(_problem, case
                {%- for column in feed.columns %}
                {{ tidemark._debezium_value_problems(feed, column) }}
                {%- endfor %}
            end) as _tidemark_invalid {{ tidemark._marker('invalid', {'column': '_tidemark_invalid'}) }}
        from _texts
    )
{%- endmacro %}
