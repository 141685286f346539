{{ config(
    materialized='incremental_versioned',
    unique_key='reading_id',
    meta={'tidemark': {'cursor': 'seq', 'version': 'version', 'deleted': 'deleted'}}
) }}

select
    seq,
    reading_id,
    version,
    deleted,
    measured_at,
    value
from {{ ref('stg_sensors__changes') }}
where {{ tidemark.in_window('seq', bounds=ref('stg_sensors__bounds')) }}
