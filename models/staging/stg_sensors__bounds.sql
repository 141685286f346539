-- depends_on: {{ ref('sensor_bounds') }}

select
    oldest_position as retained_from,
    flushed_position as complete_to
from {{ source('sensors', 'bounds') }}
