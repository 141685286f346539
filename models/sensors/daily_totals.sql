{{ config(materialized='incremental') }}

select
    cast(measured_at as date) as measured_on,
    count(*) as readings,
    sum(value) as total
from {{ ref('readings') }}
where {{ tidemark.in_changed_groups(ref('readings'), {'measured_on': 'cast(measured_at as date)'}) }}
group by 1
