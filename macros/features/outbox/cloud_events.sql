{# A query that numbers `changes` and any `erasures`, and spells each as a CloudEvent. #}
{% macro _as_events(stream, changes, erasures=none) -%}
    {%- set retraction = tidemark._concatenated([
        "',\"withdrawn_batches\":['", 'withdrawn_batches',
        "'],\"withdrawn_events\":['", "coalesce(withdrawn_events, '')", "']'",
    ]) -%}
    {%- set event = tidemark._concatenated([
        "'{\"specversion\":\"1.0\",\"id\":\"'", 'id',
        tidemark._literal('","source":' ~ tidemark._json(tidemark._event_source(stream)) ~ ',"type":"'), 'event_type',
        "'\",\"subject\":'", tidemark._sql('json_string', 'event_key'),
        "',\"time\":\"'", tidemark._time_text('recorded_at'),
        "'\",\"datacontenttype\":\"application/json\",\"data\":{\"batch\":'", tidemark._cast('batch', 'text'),
        "',\"key\":'", 'event_key',
        "',\"row\":'", 'live_row',
        "case when withdrawn_batches is null then '' else " ~ retraction ~ ' end',
        "'}}'",
    ]) -%}

    select
        {{ 'row_number() over (order by batch, ordinal, event_key) as ' if erasures }}ordinal,
        batch, id, event_type, event_key, recorded_at,
        {{ event }} as event
    from (
        select parts.*, {{ tidemark._event_id(stream, 'batch', 'recorded_at', 'event_key') }} as id
        from (
            select
                key_change._tidemark_ordinal as ordinal,
                key_change._tidemark_moment as batch,
                key_change._tidemark_recorded_at as recorded_at,
                case
                    when key_change._tidemark_withdrawn_batches is not null then 'tidemark.retract'
                    when not key_change._tidemark_deleted then 'tidemark.upsert'
                    else 'tidemark.delete'
                end as event_type,
                {{ tidemark._key_json(stream, 'key_change') }} as event_key,
                case
                    when not key_change._tidemark_deleted then {{ tidemark._json_object(stream.columns, 'key_change') }}
                    else 'null'
                end as live_row,
                key_change._tidemark_withdrawn_batches as withdrawn_batches,
                key_change._tidemark_withdrawn_events as withdrawn_events
            from (
                select
                    changes.*,
                    ledger.recorded_at as _tidemark_recorded_at,
                    row_number() over (
                        order by changes._tidemark_moment, {{ tidemark._list(stream.key, 'changes') }}
                    ) as _tidemark_ordinal
                from (
                    {{ changes }}
                ) as changes
                inner join {{ stream.ledger }} as ledger on changes._tidemark_moment = ledger.batch
            ) as key_change
            {%- if erasures %}

            union all

            select 0, batch, recorded_at, 'tidemark.erased', event_key, 'null', null, null from {{ erasures }} as erased
            {%- endif %}
        ) as parts
    ) as identified
{%- endmacro %}


{% macro _event_source(stream) %}
    {{ return(('/tidemark/' ~ stream.node.package_name ~ '/' ~ stream.node.unique_id.split('.', 2)[2]) | urlencode) }}
{% endmacro %}


{# A batch's number comes again after a reset, but its time does not. No column but the key has a part in it. #}
{% macro _event_id(stream, batch, recorded_at, key_json) %}
    {% set stem = tidemark._literal(tidemark._event_stem(stream) ~ ' ') %}
    {% set identity = [stem, tidemark._time_text(recorded_at), key_json] %}
    {{ return(tidemark._cast(batch, 'text') ~ " || '-' || " ~ tidemark._sql('md5', identity | join(' || '))) }}
{% endmacro %}


{#
    What sets a stream's ids apart: the name of its table. They outlast a rename, and are all new under a new key, so
    the ledger row of either has the stem from then on as its fingerprint.
#}
{% macro _event_stem(stream) %}
    {% set query %}
        select _fingerprint from {{ stream.ledger }} as ledger
        where _fingerprint like 'events of %'
        order by batch desc
        limit 1
    {% endset %}
    {% set recorded = tidemark._value(query, 'See how its events are known.') %}
    {{ return(recorded['events of ' | length:] if recorded else stream.table.identifier) }}
{% endmacro %}


{# One spelling for each key, whatever the order of unique_key or the scale of a decimal. #}
{% macro _key_json(stream, alias) %}
    {{ return(tidemark._json_object(stream.key | sort(attribute='name'), alias, trim_zeros=true)) }}
{% endmacro %}
