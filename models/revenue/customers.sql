{{ config(materialized='incremental_versioned', unique_key='customer_id', meta={'tidemark': {'cursor': 'seq'}}) }}

select
    seq,
    customer_id,
    region
from {{ ref('stg_shop__customer_changes') }}
where {{ tidemark.in_window('seq') }}
