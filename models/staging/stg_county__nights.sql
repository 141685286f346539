-- depends_on: {{ ref('county_nights') }}

select
    night,
    downloaded_at as extracted_at,
    record_count as expected_rows
from {{ source('county', 'nights') }}
