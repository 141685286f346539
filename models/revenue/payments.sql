{{ config(materialized='incremental_versioned', unique_key='payment_id', meta={'tidemark': {'cursor': 'seq'}}) }}

select
    seq,
    payment_id,
    customer_id,
    amount_paise
from {{ ref('stg_shop__payment_changes') }}
where {{ tidemark.in_window('seq') }}
