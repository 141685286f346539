-- The lines of O-1042 were delivered twice.
with expected as (
    select
        order_id,
        amount_paise
    from (
        values
        ('O-1042', 17100),
        ('O-1043', 11550)
    ) as listed (order_id, amount_paise)
),

actual as (
    select
        order_id,
        amount_paise
    from {{ ref('order_totals') }}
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
