-- depends_on: {{ ref('payment_changes') }}

select
    event_id as seq,
    payment_ref as payment_id,
    customer_ref as customer_id,
    cast(amount * 100 as integer) as amount_paise
from {{ source('shop', 'payment_changes') }}
