{{ config(
    materialized='incremental_versioned',
    unique_key='id',
    meta={'tidemark': {'partition': 'part', 'cursor': 'offs', 'version': 'version', 'truncates': 'wipe'}}
) }}

select part, offs, id, version, wipe, value
from raw.topic
where {{ tidemark.in_window('offs', partition='part') }}
