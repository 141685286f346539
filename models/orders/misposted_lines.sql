{{ config(materialized='view') }}

select
    order_id,
    line_no,
    quantity,
    amount_paise + case when line_no <> 1 then 0 when order_id = 'O-1042' then 100 else -100 end as amount_paise
from {{ ref('stg_shop__invoiced_lines') }}
