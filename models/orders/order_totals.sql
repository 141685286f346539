{{ config(materialized='incremental') }}

select
    order_id,
    count(*) as line_count,
    sum(amount_paise) as amount_paise
from {{ ref('order_lines') }}
where {{ tidemark.in_changed_groups(ref('order_lines'), 'order_id') }}
group by 1
