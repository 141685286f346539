{{ config(
    materialized='incremental_versioned',
    unique_key='parcel_id',
    meta={'tidemark': {
        'mode': 'extracts', 'cursor': 'night', 'published_at': 'published_at', 'valid_from': 'effective_on'
    }}
) }}

select
    night,
    published_at,
    parcel_id,
    zone_code,
    {{ tidemark.cast_date('effective_on', order='mdy') }}
from {{ ref('stg_county__zoning') }}
where {{ tidemark.in_window('night', manifest=ref('stg_county__nights')) }}
