{#
    The order of the source's log, from an event's `_source`, as text of digits in fixed places, which sorts alike in
    every collation. An event has a `rank`, and within that a `step`. Where its rank is not known (`borrows`), it takes
    the highest among the earlier events that may give theirs (`lends`), of its own key if `by_key`. Only
    the events of one partition have an order, and a key's all lie in one.
#}
{% macro _debezium_orders() %}
    {{ return({
        'postgresql': tidemark._debezium_postgresql_order,
        'mysql': tidemark._debezium_mysql_order,
        'sqlserver': tidemark._debezium_sqlserver_order,
    }) }}
{% endmacro %}


{#
    `lsn` is where a change was written, which for a long transaction is below a snapshot that lacks it. `sequence`
    starts with the commit before this transaction's, except in the first transaction after a snapshot.
#}
{% macro _debezium_postgresql_order() %}
    {% set sequence, zero = tidemark._json_field('_source', 'sequence'), tidemark._literal('0' * 20) %}
    {% set commit = tidemark._padded(tidemark._rewritten(sequence, [('^\\["?([0-9]+).*', '\\1')]), 20) %}
    {% set lsn = tidemark._padded(tidemark._json_field('_source', 'lsn'), 20) %}
    {% set rank %}
        case
            when _op = 'r' then greatest(coalesce({{ commit }}, {{ zero }}), coalesce({{ lsn }}, {{ zero }}))
            else coalesce({{ commit }}, {{ lsn }})
        end
    {%- endset %}
    {{ return({
        'rank': rank | trim,
        'step': "case when _op = 'r' then '0' else '1' || " ~ lsn ~ ' end',
        'borrows': "_op <> 'r' and " ~ commit ~ ' is null',
        'lends': "_op = 'r'",
        'by_key': false,
    }) }}
{% endmacro %}


{# The rows of an incremental snapshot have no place in the log. #}
{% macro _debezium_mysql_order() %}
    {% set file = tidemark._rewritten(tidemark._json_field('_source', 'file'), [('^.*[.]', '')]) %}
    {% set place = [
        tidemark._padded(file, 10),
        tidemark._padded('nullif(' ~ tidemark._json_field('_source', 'pos') ~ ", '0')", 20),
        tidemark._padded(tidemark._json_field('_source', 'row'), 10),
    ] | join(" || '.' || ") %}
    {{ return(tidemark._debezium_order_by_place(place)) }}
{% endmacro %}


{# A snapshot has only a `commit_lsn`. #}
{% macro _debezium_sqlserver_order() %}
    {% set lsns = [] %}
    {% for name in ['commit_lsn', 'change_lsn'] %}
        {% set text = tidemark._json_field('_source', name) %}
        {% set number = tidemark._sql('signed_128', 'lpad(replace(' ~ text ~ ", ':', ''), 32, '0')") %}
        {% do lsns.append('case when ' ~ tidemark._matches(text, '(?:[0-9a-fA-F]{8}:){2}[0-9a-fA-F]{4}')
            ~ ' then lpad(' ~ tidemark._cast(number, 'text') ~ ", 25, '0') end") %}
    {% endfor %}
    {% set serial = tidemark._padded('coalesce(' ~ tidemark._json_field('_source', 'event_serial_no') ~ ", '0')", 10) %}
    {% set change = "case when _op = 'r' then coalesce(" ~ lsns[1] ~ ", '" ~ '0' * 25 ~ "') else " ~ lsns[1] ~ ' end' %}
    {{ return(tidemark._debezium_order_by_place([lsns[0], change, serial] | join(" || '.' || "))) }}
{% endmacro %}


{% macro _debezium_order_by_place(place) %}
    {{ return({
        'rank': 'coalesce(' ~ place ~ ", case when _op = 'r' then '0' end)",
        'step': tidemark._literal('0'),
        'borrows': "_op = 'r' and (" ~ place ~ ') is null',
        'lends': 'true',
        'by_key': true,
    }) }}
{% endmacro %}


{% macro _padded(digits, width) %}
    {{ return('(case when ' ~ tidemark._matches(digits, '[0-9]{1,' ~ width ~ '}')
        ~ ' then lpad(' ~ digits ~ ', ' ~ width ~ ", '0') end)") }}
{% endmacro %}


{% macro _debezium_lent(feed, keys, lends='true') -%}
    max(case when _op is null and {{ lends }} then _rank end) over (
        {{ 'partition by ' ~ (feed.partition + keys) | join(', ') if feed.partition + keys }}
        order by {{ feed.position | join(', ') }}
    )
{%- endmacro %}


{# The events of the relation `events`, each with its `_version`. #}
{% macro _debezium_versioned(feed, events) -%}
    {%- set at, order, keys = feed.place | join(', '), tidemark._debezium_orders()[feed.connector](), [] -%}
    {%- set place -%}
        {{ at }},
        {%- for column in feed.key if order.by_key %}
        {%- do keys.append('_key_' ~ loop.index) %}
        coalesce({{ tidemark._json_field('_after', column.name) }}, {{ tidemark._json_field('_before', column.name) }})
            as _key_{{ loop.index }},
        {%- endfor %}
        _op = 't' as _is_truncate,
        {{ order.rank }} as _rank
    {%- endset -%}
    {#- A snapshot's row follows the change whose place it shares, and an earlier snapshot's. -#}
    {%- set read_at = 'coalesce(' ~ tidemark._padded(tidemark._json_field('_source', 'ts_ms'), 15) ~ ", '0')" -%}

    select
        {{ at }}, _op, _before, _after, _changed_at,
        coalesce(_problem, case
            when _rank || _step is null
                then 'its source has no position in a log of {{ feed.connector }}. Check connector'
        end) as _problem,
        case when _borrows and _lent > _rank then _lent else _rank end || _step as _version
    from (
        select
            placed.*,
            {%- if keys and feed.truncates %}
            -- A truncate lends to every key.
            greatest(
                coalesce({{ tidemark._debezium_lent(feed, keys) }}, ''),
                coalesce({{ tidemark._debezium_lent(feed, [], '_is_truncate') }}, '')
            )
            {%- else %}
            {{ tidemark._debezium_lent(feed, keys) }}
            {%- endif %} as _lent
        from (
            select
                {{ place }},
                '.' || {{ order.step }} || case when _op = 'r' then '.' || {{ read_at }} else '' end as _step,
                {{ order.borrows }} as _borrows,
                _op, _before, _after, _changed_at, _problem
            from {{ events }}

            union all

            -- The whole log is only read when some event needs it.
            select {{ place }}, null, null, null, null, null, null, null
            from ({{ tidemark._debezium_events(feed, 'true') }}) as _earlier
            where {{ order.lends }} and exists (select 1 from {{ events }} where {{ order.borrows }})
        ) as placed
    ) as compared
    where _op is not null
{%- endmacro %}
