-- depends_on: {{ ref('county_zoning') }}

select
    night,
    published_at,
    apn as parcel_id,
    zoning as zone_code,
    eff_date as effective_on
from {{ source('county', 'zoning') }}
