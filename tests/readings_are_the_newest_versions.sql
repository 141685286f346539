-- R1 is updated once, and the old version of R2 does not undo its delete.
with expected as (
    select
        reading_id,
        value
    from (
        values
        ('R1', 22),
        ('R3', 18),
        ('R4', 17)
    ) as listed (reading_id, value)
),

actual as (
    select
        reading_id,
        value
    from {{ ref('readings') }}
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
