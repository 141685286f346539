-- The correction of P-07 changes today's answer, and not what was reported.
with expected as (
    select
        zone_code,
        parcels_as_reported,
        parcels_as_corrected
    from (
        values
        ('AG-2', 3, 3),
        ('R-1', 12, 11),
        ('C-1', 1, 2)
    ) as listed (zone_code, parcels_as_reported, parcels_as_corrected)
),

actual as (
    select
        zone_code,
        parcels_as_reported,
        parcels_as_corrected
    from {{ ref('march_report') }}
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
