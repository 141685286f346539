-- depends_on: {{ ref('customer_changes') }}

select
    event_id as seq,
    customer_ref as customer_id,
    region
from {{ source('shop', 'customer_changes') }}
