{{ config(
    materialized='incremental_versioned',
    unique_key=['order_id', 'line_no'],
    meta={'tidemark': {'cursor': 'seq', 'version': 'version', 'checks': {'has_units': 'quantity > 0'}}}
) }}

select
    seq,
    order_id,
    line_no,
    version,
    quantity,
    unit_paise,
    quantity * unit_paise as amount_paise
from {{ ref('stg_shop__order_line_changes') }}
where {{ tidemark.in_window('seq') }}
