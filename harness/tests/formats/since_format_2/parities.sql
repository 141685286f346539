{{ config(materialized='incremental_versioned', unique_key='parity', meta={'tidemark': {'mode': 'derived'}}) }}

select value % 2 as parity, cast(sum(value) as bigint) as total
from {{ tidemark.follow(ref('topic'), on={'parity': 'value % 2'}) }} as topic
group by 1
