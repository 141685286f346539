-- R1 is updated once, and the old version of R2 does not undo its delete.
with expected as (
    select
        reading_id,
        value,
        _tidemark_deleted
    from (
        values
        ('R1', 22, false),
        ('R2', null, true),
        ('R3', 18, false),
        ('R4', 17, false)
    ) as listed (reading_id, value, _tidemark_deleted)
),

actual as (
    select
        reading_id,
        value,
        _tidemark_deleted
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
