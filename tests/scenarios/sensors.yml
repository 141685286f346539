scenarios:
  - name: a late update cannot undo a delete
    model: readings
    runs:
      - given:
          source('sensors', 'changes'): [{log_position: 1, id: R1, revision: 2, operation: D}]
          source('sensors', 'bounds'): [{oldest_position: 1}]
      - given:
          source('sensors', 'changes'): [{log_position: 2, id: R1, revision: 1, operation: U, reading: 5}]
        expect: {outcome: published, rows_stale: 1, rows: [], tombstones: [{reading_id: R1}]}

  - name: a reading that moves to another day leaves the first
    model: daily_totals
    runs:
      - given:
          ref('stg_sensors__changes'):
            - {seq: 1, reading_id: R1, version: 1, measured_at: 2026-03-03 23:55:00, value: 20}
            - {seq: 2, reading_id: R2, version: 1, measured_at: 2026-03-04 09:00:00, value: 30}
          ref('stg_sensors__bounds'): [{retained_from: 1}]
      - given:
          ref('stg_sensors__changes'):
            - {seq: 3, reading_id: R1, version: 2, measured_at: 2026-03-04 00:05:00, value: 20}
        expect:
          rows: [{measured_on: 2026-03-04, readings: 2, total: 50}]
