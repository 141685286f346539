{#
    Within a transaction, a source's positions do not always order the changes of one key. The order of arrival does,
    once the events that Debezium sends again are told from new ones.
#}

{# `changes`, each with how it stands to the one that arrived before it for its key, in its transaction. #}
{% macro _debezium_with_previous(feed, order, changes) -%}
    {%- set before = '(' ~ tidemark._debezium_as_arrived(feed, feed.key_names + ['_transaction']) ~ ')' -%}
    select
        paired.*,
        case
            when _op = 'c' then _previous_op = 'd'
            when _op = 'd' and not _is_full then null
            else _previous_op <> 'd' and _was = _previous_image and (_op = 'd' or _was <> _image)
        end as _follows,
        coalesce(
            _op = 'd' and _previous_op = 'c' and (_is_move or (_is_full and _image <> _previous_image)), false
        ) as _may_be_displaced
    from (
        select
            changes.*,
            case when _transaction is not null then lag(_op) over {{ before }} end as _previous_op,
            lag(_image) over {{ before }} as _previous_image,
            lag(_after) over {{ before }} as _previous_after,
            {%- if order.defers %}
            -- A change of key is a delete and a create at one place.
            count(case when _op = 'c' then 1 end) over (partition by _rank, _step) > 0
            {%- else %}
            false
            {%- endif %} as _is_move
        from {{ changes }} as changes
    ) as paired
{%- endmacro %}


{#
    `changes`, which have a `_place`, each with its `_version`. That is its place, unless an earlier change of its key
    and transaction has that one or a higher: then it comes just after those. A repeat has the version that it had.

    While a unique key is deferred, a row can take a key before another has left it. The delete that follows is of that
    other row, as its values show, so it leaves the key with the row that was created: `_kept`. That takes the
    other row's own event. Without that, a change of key can still show that the delete `_is_of_another_row`.
#}
{% macro _debezium_untied(feed, order, changes) -%}
    {%- set in_turn = tidemark._debezium_as_arrived(feed, feed.key_names + ['_transaction']) -%}
    {%- set so_far = '(' ~ in_turn ~ ' rows unbounded preceding)' -%}
    {%- set event = feed.key_names + ['_place', '_op', '_image', '_was'] -%}
    {%- set copies = '(' ~ tidemark._debezium_as_arrived(feed, event) ~ ')' -%}
    {%- set same_row = '(' ~ tidemark._debezium_as_arrived(feed, feed.key_names + ['_image']) ~ ')' -%}
    select
        versioned.*,
        case when _is_repeat then first_value(_own_version) over {{ copies }} else _own_version end as _version,
        first_value(case when _is_displaced then _previous_after end) over {{ copies }} as _kept,
        first_value(_may_be_displaced and _is_move and _is_full and _image <> _previous_image) over {{ copies }}
            as _is_of_another_row
    from (
        select
            tied.*,
            case
                when _is_tied then _highest || '.' || lpad(
                    {{ tidemark._cast('count(case when _is_tied then 1 end) over ' ~ so_far, 'text') }}, 15, '0'
                )
                else _place
            end as _own_version
        from (
            select
                repeated.*,
                _transaction is not null and not _is_repeat and (
                    _place = _highest{{ ' or (_place < _highest and coalesce(_follows, true))' if order.reorders }}
                ) as _is_tied
            from (
                select
                    numbered.*,
                    {%- if order.recurs %}
                    -- A copy that follows from a new change is the same change made again.
                    coalesce(
                        max(case when _copy > 1 and not coalesce(_follows, false) then _turn end) over {{ so_far }}
                        > max(case when _copy = 1 then _turn end) over {{ so_far }},
                        false
                    )
                    {%- else %}
                    _copy > 1
                    {%- endif %} as _is_repeat
                from (
                    select
                        changes.*,
                        row_number() over ({{ in_turn }}) as _turn,
                        max(_place) over ({{ in_turn }} rows between unbounded preceding and 1 preceding) as _highest,
                        row_number() over {{ copies }} as _copy,
                        {%- if order.defers %}
                        _may_be_displaced and coalesce(case
                            when _image <> _previous_image then lag(_op) over {{ same_row }}
                            else lag(_op, 2) over {{ same_row }}
                        end <> 'd', false)
                        {%- else %}
                        false
                        {%- endif %} as _is_displaced
                    from ({{ tidemark._debezium_with_previous(feed, order, changes) }}) as changes
                ) as numbered
            ) as repeated
        ) as tied
    ) as versioned
{%- endmacro %}
