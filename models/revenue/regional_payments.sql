{{ config(materialized='incremental_versioned', unique_key='payment_id', meta={'tidemark': {'mode': 'derived'}}) }}

select
    payments.payment_id,
    payments.customer_id,
    payments.amount_paise,
    coalesce(customers.region, 'Unknown') as region
from {{ tidemark.follow(ref('payments')) }} as payments
left join {{ tidemark.follow(ref('customers')) }} as customers
    on payments.customer_id = customers.customer_id
