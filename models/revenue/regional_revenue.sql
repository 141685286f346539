{{ config(materialized='incremental_versioned', unique_key='region', meta={'tidemark': {'mode': 'derived'}}) }}

select
    region,
    sum(amount_paise) as revenue_paise
from {{ tidemark.follow(ref('regional_payments')) }} as regional_payments
group by 1
