{% macro debezium(
    events, key=none, columns=none, position=['_tidemark_load', '_tidemark_line'], value=none, table=none,
    connector=none, partition=none
) -%}
    {%- set window = tidemark.in_window(position, partition=partition or none) -%}
    {%- set feed = tidemark._debezium_feed(
        events, key, columns, position, value, table, connector, partition, window
    ) -%}
    {%- set at = feed.place | join(', ') -%}
    {%- set version = '_version, ' if connector else '' -%}
    (
        with _arrived as (
            {{ tidemark._debezium_events(feed, window) }}
        ),

        _events as (
            {{ (tidemark._debezium_versioned if connector else tidemark._debezium_changes)(feed, '_arrived') }}
        ),

        _texts as (
            select
                {{ at }}, {{ version }}
                {{ tidemark._debezium_texts(feed, 'case when _deleted then _before else _after end') }},
                _deleted, _op = 't' as _is_truncate, _changed_at, _problem
            from _events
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
                and exists (select 1 from _arrived where _op = 't')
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
