{# One row for each event in `window` that is about rows, whether or not it came in the schema wrapper. #}
{% macro _debezium_events(feed, window) -%}
    {%- set at = feed.place | join(', ') -%}
    {%- set texts = {} -%}
    {%- for name in feed.landed if name != 'schema' -%}
        {%- do texts.update({name: tidemark._cast(tidemark._quote(name), 'text')}) -%}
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
                {{ tidemark._holds_nul("concat('', " ~ (texts.values() | join(', ') or "''") ~ ')') }} as _has_nul,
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


{% macro _qualified(alias, names) %}
    {{ return(zip([alias] * names | length, names) | map('join', '.') | list) }}
{% endmacro %}
