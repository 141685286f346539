-- R4 came in on 4 March, and counts for the day before.
with expected as (
    select
        measured_on,
        readings,
        total
    from (
        values
        (date '2026-03-03', 1, 17),
        (date '2026-03-04', 2, 40)
    ) as listed (measured_on, readings, total)
),

actual as (
    select
        measured_on,
        readings,
        total
    from {{ ref('daily_totals') }}
)

(
    select * from expected
    except all
    select * from actual
)
union all
(
    select * from actual
    except all
    select * from expected
)
