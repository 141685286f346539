{#
    The order of the source's log, from an event's `_source`, as text of digits in fixed places, which sorts alike in
    every collation. An event has a `rank`, and within that a `step`. Where its rank is not known (`borrows`), it takes
    the highest among the earlier events that may give theirs (`lends`), of its own key if `by_key`. Only
    the events of one partition have an order, and a key's all lie in one.

    An order also has an event's `transaction`, and says what can happen to a key within one:
      reorders    a later change has a lower place
      recurs      the very same change is made twice at one place
      defers      two rows have the key for a while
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
        'transaction': 'coalesce(' ~ [tidemark._json_field('_source', 'txId'), commit, "''"] | join(', ') ~ ')',
        'reorders': false,
        'recurs': false,
        'defers': true,
    }) }}
{% endmacro %}


{#
    The rows of an incremental snapshot have no place in the log. A compressed transaction has one `pos`, and each of
    its statements counts `row` from 0.
#}
{% macro _debezium_mysql_order() %}
    {% set file = tidemark._rewritten(tidemark._json_field('_source', 'file'), [('^.*[.]', '')]) %}
    {% set place = [
        tidemark._padded(file, 10),
        tidemark._padded('nullif(' ~ tidemark._json_field('_source', 'pos') ~ ", '0')", 20),
        tidemark._padded(tidemark._json_field('_source', 'row'), 10),
    ] %}
    {{ return(dict(
        tidemark._debezium_order_by_place(place | join(" || '.' || ")),
        transaction=place[:2] | join(' || '), reorders=true, recurs=true, defers=false
    )) }}
{% endmacro %}


{# A snapshot has only a `commit_lsn`. An update of a unique column may come as a delete and a create. #}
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
    {{ return(dict(
        tidemark._debezium_order_by_place([lsns[0], change, serial] | join(" || '.' || ")),
        transaction=lsns[0], reorders=true, recurs=false, defers=true
    )) }}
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


{# The events of the relation `events` as changes of one key each, with their `_version`. #}
{% macro _debezium_versioned(feed, events) -%}
    {%- set order = tidemark._debezium_orders()[feed.connector]() -%}
    {%- set lent = 'max(case when %s then _rank end) over (%s)' -%}
    {%- set of_all = tidemark._debezium_as_arrived(feed) -%}
    {%- set of_key = tidemark._debezium_as_arrived(feed, feed.key_names) if order.by_key else of_all -%}
    {%- set changes -%}
        (
            select lending.*, case when _borrows and _lent > _rank then _lent else _rank end || _step as _place
            from (
                select
                    _known.*,
                    {%- if order.by_key and feed.truncates %}
                    -- A truncate lends to every key.
                    greatest(
                        coalesce({{ lent | format(order.lends, of_key) }}, ''),
                        coalesce({{ lent | format("_op = 't'", of_all) }}, '')
                    )
                    {%- else %}
                    {{ lent | format(order.lends, of_key) }}
                    {%- endif %} as _lent
                from _known
            ) as lending
        )
    {%- endset -%}
    with {{ tidemark._debezium_context(feed, order, events) }}

    select
        {{ feed.place | join(', ') }}, _op, _before, coalesce(_kept, _after) as _after, _changed_at, _version,
        _op = 'd' and _kept is null as _deleted,
        coalesce(_problem, case
            when _place is null then 'its source has no position in a log of {{ feed.connector }}. Check connector'
            when _kept is null and _is_of_another_row
                then 'the delete is of another row than the one just created with its key, as under a deferrable key'
        end) as _problem
    from ({{ tidemark._debezium_untied(feed, order, changes) }}) as untied
    where _is_new
{%- endmacro %}
