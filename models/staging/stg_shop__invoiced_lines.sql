-- depends_on: {{ ref('invoiced_lines') }}

select
    order_ref as order_id,
    line as line_no,
    qty as quantity,
    cast(amount * 100 as integer) as amount_paise
from {{ source('shop', 'invoiced_lines') }}
