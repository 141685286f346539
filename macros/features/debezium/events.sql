{# One row for each event in `window` that is about rows, whether or not it came in the schema wrapper. #}
{% macro _debezium_events(feed, window) -%}
    {%- set at = feed.place | join(', ') -%}
    {%- set texts, present = {}, [] -%}
    {%- for name in feed.landed if name != 'schema' -%}
        {%- do texts.update({name: tidemark._cast(tidemark._quote(name), 'text')}) -%}
        {%- do present.append('coalesce(' ~ texts[name] ~ ", '')") -%}
    {%- endfor -%}
    {%- set nothing = tidemark._cast('null', 'text') -%}
    {%- set whole = tidemark._as_json_object(texts.get(feed.whole, nothing)) -%}
    {%- set said = "nullif(coalesce(" ~ (texts.values() | list + [nothing]) | join(', ') ~ "), 'null')" -%}

    select
        {{ at }},
        _op,
        _before,
        _after,
        _source,
        {{ tidemark._from_epoch(tidemark._json_field('_source', 'ts_ms'), 'epoch_millis') }} as _changed_at,
        case
            when _has_nul then 'the event holds the character NUL, which text cannot store'
            when _op = 't'
                {%- if feed.truncates %}
                then null
                {%- elif feed.partition %}
                then 'the source table was truncated, and no key was deleted. Set truncates, or resync'
                {%- else %}
                then 'the source table was truncated: the keys of earlier events are deleted. '
                || 'If the stream has others, resync it'
                {%- endif %}
            when _op = '' then 'it has no op, so it is not a Debezium change event'
            when _op not in ('c', 'r', 'u', 'd') then 'its op is ' || _op || ', which is not one of c, r, u, d, t and m'
            when _op = 'd' and _before is null then 'the delete names no key. Give the source table a replica identity'
            when _op <> 'd' and _after is null then 'the event has no row in after'
        end as _problem
    from (
        select
            {{ at }},
            _has_nul,
            coalesce(_op, {{ tidemark._json_field('_whole', 'op') }}, '') as _op,
            {%- for part in ['before', 'after', 'source'] %}
            {{ tidemark._as_json_object(
                'coalesce(_' ~ part ~ ', ' ~ tidemark._json_field('_whole', part) ~ ')'
            ) }} as _{{ part }}
            {{- ',' if not loop.last }}
            {%- endfor %}
        from (
            select
                {{ at }},
                {%- for part in ['op', 'before', 'after', 'source'] %}
                {{ texts.get(part, nothing) }} as _{{ part }},
                {%- endfor %}
                case
                    when not {{ tidemark._json_has(whole, 'payload') }} then {{ whole }}
                    else {{ tidemark._as_json_object(tidemark._json_field(whole, 'payload')) }}
                end as _whole,
                {{ tidemark._holds_nul(tidemark._concatenated(present)) }} as _has_nul,
                {{ said }} is null
                or ({{ tidemark._json_has(whole, 'payload') }} and {{ tidemark._json_field(whole, 'payload') }} is null)
                    as _is_tombstone
            from {{ feed.events }}
            where {{ window }}
            {{ tidemark._sql('evaluated_once') }}
        ) as landed
        -- Kafka's null message follows a delete, and says nothing more.
        where not _is_tombstone
        {{ tidemark._sql('evaluated_once') }}
    ) as unwrapped
    where
        _op <> 'm'
        {%- if feed.table %}
        and coalesce({{ tidemark._json_field('_source', 'table') }} = {{ tidemark._literal(feed.table) }}, true)
        {%- endif %}
{%- endmacro %}


{# The events of the relation `events`, each of one key: an update that changes its key is a delete and a create. #}
{% macro _debezium_changes(feed, events, carried=[]) -%}
    {%- set old_key, new_key = [], [] -%}
    {%- for column in feed.key -%}
        {%- do old_key.append(tidemark._json_field('_before', column.name)) -%}
        {%- do new_key.append(tidemark._json_field('_after', column.name)) -%}
    {%- endfor -%}
    select
        {{ (feed.place + carried) | join(', ') }}, _before, _source, _changed_at, _problem,
        case when _is_old then 'd' when _is_rekeyed then 'c' else _op end as _op,
        case when not _is_old and _op <> 'd' then _after end as _after,
        _is_old or _op = 'd' as _deleted
    from (
        select
            *,
            _op = 'u' and _problem is null and {{ old_key | join(' is not null and ') }} is not null
            and ({{ zip(old_key, new_key) | map('join', ' <> ') | join(' or ') }}) as _is_rekeyed
        from {{ events }}
    ) as event_rows
    inner join (select false as _is_old union all select true as _is_old) as sides on _is_rekeyed or not _is_old
{%- endmacro %}


{#
    The changes of the relation `events` with their key, their place by the connector's `order`, and digests of the row:
    `_image` as it is created or deleted, and as it `_was`. A delete `_is_full` if it has more than its key and fillers.
#}
{% macro _debezium_placed(feed, order, events) -%}
    {#- A snapshot's row follows the change whose place it shares, and an earlier snapshot's. -#}
    {%- set read_at = 'coalesce(' ~ tidemark._padded(tidemark._json_field('_source', 'ts_ms'), 15) ~ ", '0')" -%}
    select
        {{ feed.place | join(', ') }}, _is_new, _reach, _op, _before, _after, _changed_at, _problem,
        {%- for column in feed.key %}
        {{ tidemark._json_field('coalesce(_after, _before)', column.name) }} as {{ feed.key_names[loop.index0] }},
        {%- endfor %}
        {{ order.rank }} as _rank,
        '.' || {{ order.step }} || case when _op = 'r' then '.' || {{ read_at }} else '' end as _step,
        {{ order.borrows }} as _borrows,
        case when _op in ('c', 'u', 'd') and _problem is null then {{ order.transaction }} end as _transaction,
        {{ tidemark._sql('md5', tidemark._cast('coalesce(_after, _before)', 'text')) }} as _image,
        {{ tidemark._sql('md5', tidemark._cast('_before', 'text')) }} as _was,
        case
            when _op <> 'd' then false
            {%- for column in feed.columns if column not in feed.key %}
            when {{ tidemark._json_field('_before', column.name) }} not in ('', '0', '0.0', 'false') then true
            {%- endfor %}
            else false
        end as _is_full
    from ({{ tidemark._debezium_changes(feed, events, ['_is_new', '_reach']) }}) as changes
{%- endmacro %}


{# A window of the events of one partition that share the columns `shared`, in the order of their arrival. #}
{% macro _debezium_as_arrived(feed, shared=[]) %}
    {% set columns = feed.partition + shared %}
    {% set partition = 'partition by ' ~ columns | join(', ') ~ ' ' if columns else '' %}
    {{ return(partition ~ 'order by ' ~ feed.position | join(', ')) }}
{% endmacro %}


{% macro _qualified(alias, names) %}
    {{ return(zip([alias] * names | length, names) | map('join', '.') | list) }}
{% endmacro %}


{% macro _padded(digits, width) %}
    {{ return('(case when ' ~ tidemark._matches(digits, '[0-9]{1,' ~ width ~ '}')
        ~ ' then lpad(' ~ digits ~ ', ' ~ width ~ ", '0') end)") }}
{% endmacro %}
