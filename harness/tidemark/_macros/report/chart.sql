{#
    A query for the bars of a stream's chart, over its newest 1,000 batches. There are at most 100 bars. One that stands
    for several batches shows the largest, and tells of a hold or retraction in any of them, so no incident is averaged
    away. `median` is the volume gate's.
#}
{% macro _changes_per_batch(stream) -%}
    with batches as (
        select
            batch,
            recorded_at,
            coalesce(inserts + updates + deletes, 0) as changes,
            outcome = 'held' as is_held,
            batch in (select refers_to from {{ stream.ledger }} where outcome = 'retracted') as is_retracted
        from {{ stream.ledger }}
        where outcome not in ('decided', 'retracted', 'claimed')
    ),

    grouped as (
        select *, ntile(100) over (order by batch) as bar
        from (select * from batches order by batch desc limit 1000) as newest
    ),

    bars as (
        select
            bar,
            min(batch) as first_batch,
            max(batch) as last_batch,
            count(*) as batches,
            count(case when is_held then 1 end) as holds,
            count(case when is_retracted then 1 end) as retractions
        from grouped
        group by bar
    ),

    largest as (
        select *
        from (
            select *, row_number() over (partition by bar order by changes desc, batch desc) as place from grouped
        ) as ranked
        where place = 1
    ),

    medians as (
        {{ tidemark._usual_changes(stream, 'largest') }}
    )

    select
        bars.first_batch,
        bars.last_batch,
        bars.batches,
        bars.holds,
        bars.retractions,
        largest.batch,
        largest.changes,
        case when largest.is_held then 'held' when largest.is_retracted then 'retracted' else 'published' end as fate,
        {{ tidemark._time_text('largest.recorded_at') }} as recorded_at,
        medians.median
    from bars
    inner join largest on bars.bar = largest.bar
    left join medians on largest.batch = medians.batch
    order by bars.bar
{%- endmacro %}
