-- depends_on: {{ ref('order_line_changes') }}

select
    event_id as seq,
    order_ref as order_id,
    line as line_no,
    revision as version,
    qty as quantity,
    cast(unit_price * 100 as integer) as unit_paise
from {{ source('shop', 'order_line_changes') }}
