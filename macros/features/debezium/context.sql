{#
    What an event means can turn on those before it, wherever a batch begins. The last few come along with each window.
    The whole log is read only when some event needs more.
#}

{# Common table expressions that end in `_known`: the changes of `events`, which are _is_new, and of their context. #}
{% macro _debezium_context(feed, order, events) -%}
    {%- set landed = '(' ~ tidemark._debezium_recent(feed) ~ ') as _landed' -%}
    _nearby as (
        select *, true as _is_new, 0 as _reach from {{ events }}
        union all
        select *, false, 0 from ({{ tidemark._debezium_events(dict(feed, events=landed), 'true') }}) as _recent
    ),

    _placed as (
        {{ tidemark._debezium_placed(feed, order, '_nearby') }}
    ),

    _known as (
        select *
        from (
            select reached.*, max(_reach) over () as _farthest
            from (
                select * from _placed
                union all
                {{ tidemark._debezium_placed(feed, order, '(select *, false as _is_new, 1 as _reach from ('
                    ~ tidemark._debezium_events(feed, 'not ' ~ feed.window) ~ ') as _earlier where exists ('
                    ~ tidemark._debezium_needs_more(feed, order) ~ ')) as _all') }}
            ) as reached
        ) as compared
        where _is_new or _reach = _farthest
    )
{%- endmacro %}


{# A query for the landed rows just before the window, in each partition. #}
{% macro _debezium_recent(feed) -%}
    {%- set most, position = 1000, tidemark._qualified('_raw', feed.position) -%}
    {%- set earlier -%}
        from {{ tidemark._aliased(feed.events, '_raw') }}
        inner join (
            select {{ feed.place | join(', ') }}
            from (
                select
                    {{ feed.place | join(', ') }},
                    row_number() over ({{ tidemark._debezium_as_arrived(feed) }}) as _nth
                from {{ feed.events }}
                where {{ feed.window }}
            ) as numbered
            where _nth = 1
        ) as _first on {{ tidemark._compare(position, '<', tidemark._qualified('_first', feed.position)) }}
        {%- for column in feed.partition %} and _raw.{{ column }} = _first.{{ column }}{% endfor %}
    {%- endset -%}
    {%- set backwards = 'order by ' ~ position | join(' desc, ') ~ ' desc' -%}
    {%- if not feed.partition -%}
        select _raw.* {{ earlier }} {{ backwards }} limit {{ most }}
    {%- elif feed.has_offsets -%}
        select _raw.* {{ earlier }} and {{ position[0] }} + {{ most }} >= _first.{{ feed.position[0] }}
    {%- else -%}
        select *
        from (
            select
                _raw.*,
                row_number() over (
                    partition by {{ tidemark._qualified('_raw', feed.partition) | join(', ') }} {{ backwards }}
                ) as _nth
            {{ earlier }}
        ) as numbered
        where _nth <= {{ most }}
    {%- endif -%}
{%- endmacro %}


{# A query that has rows if a new change in `_placed` cannot be understood from the others there. #}
{% macro _debezium_needs_more(feed, order) -%}
    {%- set in_order = tidemark._debezium_as_arrived(feed) -%}
    select 1
    from (
        select
            changes.*,
            first_value(_rank || _step) over ({{ in_order }}) as _first_place,
            first_value(_transaction) over ({{ in_order }}) as _first_transaction
        from ({{ tidemark._debezium_with_previous(feed, order, '_placed') }}) as changes
    ) as compared
    where _is_new and (
        _borrows or _may_be_displaced
        -- A repeat, or a transaction, that reaches back further.
        or (_transaction is not null and _rank || _step <= _first_place)
        or (_transaction = _first_transaction{{ " and _op = 'd'" if not order.recurs }})
    )
{%- endmacro %}
