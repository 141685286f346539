{# The gate `backwards`: an extract is older than the one before it. #}

{% macro _gate_backwards(stream, state, batch, threshold) %}
    {% if not batch.published_at %}
        {{ return(tidemark._taken_too_early(stream, batch)) }}
    {% endif %}
    {% set query %}
        with standing as ({{ tidemark._earlier_extracts(stream, batch) }})

        select
            (
                -- An unchanged extract can move the watermark forward, but not back.
                select {{ tidemark._time_text('max(standing.published_at)') }} from standing
                where standing.batch >= (
                    select coalesce(max(moved.batch), 0) from standing as moved where moved.outcome <> 'unchanged'
                )
            ) as watermark,
            (
                select count(distinct incident) from {{ stream.ledger }}
                where
                    outcome = 'held'
                    and reason = 'restated'
                    and incident <> {{ state.hold.incident if state.hold else 0 }}
            ) as incidents
    {% endset %}
    {% set past = tidemark._row(query, "Read the publisher's last time.") %}
    {% set differs = tidemark._changes(batch) > 0 %}

    {# Both times are UTC text of one width, which sorts as the times do. #}
    {% if past.watermark and batch.published_at < past.watermark %}
        {{ return((differs, 'published_at went back from ' ~ past.watermark ~ ' to ' ~ batch.published_at)) }}
    {% elif batch.published_at == past.watermark %}
        {{ return((
            differs and past.incidents >= 2,
            'published_at stood still at ' ~ past.watermark
            ~ ', after ' ~ tidemark._count(past.incidents, 'restatement')
        )) }}
    {% endif %}
    {{ return((false, 'published_at moved on to ' ~ batch.published_at)) }}
{% endmacro %}


{# Without a publisher's time, the manifest's tells: files may be landed in another order than they were taken. #}
{% macro _taken_too_early(stream, batch) %}
    {% set taken_at = batch.window.extracted_at if stream.query.manifest else none %}
    {% set query %}
        with standing as ({{ tidemark._earlier_extracts(stream, batch) }})

        select {{ tidemark._time_text('max(copy_at)') }} from standing
        where
            outcome <> 'resynced' and published_at is null
            and batch >= (
                select coalesce(max(moved.batch), 0) from standing as moved where moved.outcome <> 'unchanged'
            )
    {% endset %}
    {% set newest = taken_at and tidemark._value(query, 'Read when the last extract was taken.') %}
    {% if newest and taken_at < newest %}
        {{ return((tidemark._changes(batch) > 0, 'extracted_at went back from ' ~ newest ~ ' to ' ~ taken_at)) }}
    {% endif %}
    {{ return((false, 'extracted_at moved on to ' ~ taken_at if taken_at else 'no publisher time')) }}
{% endmacro %}


{# Those that the batch must not be older than. With a scope, they are the ones that its stored rows came from. #}
{% macro _earlier_extracts(stream, batch) -%}
    {{ tidemark._standing_batches(stream) }}
    {%- if stream.scope %}
        and batch in (
            select _tidemark_batch from {{ stream.table }} as stored
            where {{ tidemark._is_among(stream.key, batch.extract.in_scope, 'stored') }}
        )
    {%- endif %}
{%- endmacro %}
