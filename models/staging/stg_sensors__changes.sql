-- depends_on: {{ ref('sensor_changes') }}

select
    log_position as seq,
    id as reading_id,
    revision as version,
    operation = 'D' as deleted,
    taken_at as measured_at,
    reading as value
from {{ source('sensors', 'changes') }}
