# Logs with partitions and truncates, and the tables that they must give. models.yml has the streams.
scenarios:
  - name: each partition goes on from its own position
    model: partitioned
    runs:
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 1, id: R1, version: 1, value: 10}
            - {part: 1, seq: 50, id: R2, version: 5, value: 20}
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 2, id: R2, version: 4, value: 99}
            - {part: 2, seq: 0, id: R1, version: 2, value: 11}
        expect:
          rows: [{id: R1, value: 11}, {id: R2, value: 20}]
          cursor_to: '{"0": 2, "1": 50, "2": 0}'
          rows_applied: 1
          rows_stale: 1
          books_balance: true
          matches_source: true

  - name: without a version a key keeps to its partition
    model: partitioned_without_version
    runs:
      - given:
          source('cases', 'partitioned_changes'): [{part: 1, seq: 1, id: R1, value: 10}]
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 7, id: R1, value: 99}
            - {part: 0, seq: 8, id: R2, value: 20}
            - {part: 1, seq: 9, id: R2, value: 98}
        expect:
          rows: [{id: R1, value: 10}, {id: R2, value: 20}]
          quarantined: [{id: R1, value: 99}, {id: R2, value: 98}]

  - name: a loss in one partition holds them all
    model: partitioned
    runs:
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 1, id: R1, version: 1, value: 10}
            - {part: 1, seq: 1, id: R2, version: 1, value: 20}
      - replace:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 2, id: R1, version: 2, value: 11}
            - {part: 1, seq: 5, id: R2, version: 2, value: 21}
        expect: {rows: [{id: R1, value: 10}, {id: R2, value: 20}], outcome: held, reason: gap}

  - name: a truncate deletes lower versions in every partition whenever they come
    model: partitioned
    runs:
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 1, id: R1, version: 1, value: 10}
            - {part: 1, seq: 1, id: R2, version: 2, value: 20}
            - {part: 1, seq: 2, id: R3, version: 5, value: 30}
            - {part: 0, seq: 2, version: 5, wiped: true}
        expect:
          rows: [{id: R3, value: 30}]
          tombstones: [{id: R1, version: 5}, {id: R2, version: 5}]
          rows_read: 5
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 1, seq: 3, id: R4, version: 4, value: 99}
            - {part: 1, seq: 4, id: R1, version: 6, value: 11}
        expect:
          rows: [{id: R1, value: 11}, {id: R3, value: 30}]
          rows_stale: 1
          books_balance: true
          matches_source: true

  - name: a truncate ends at a partition that is part of the key
    model: partition_in_key
    runs:
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 1, id: R1, version: 1, value: 10}
            - {part: 1, seq: 1, id: R1, version: 1, value: 20}
      - given:
          source('cases', 'partitioned_changes'):
            - {part: 0, seq: 2, version: 5, wiped: true}
            - {part: 1, seq: 2, id: R2, version: 2, value: 30}
        expect:
          rows: [{part: 1, id: R1, value: 20}, {part: 1, id: R2, value: 30}]
          books_balance: true
          matches_source: true
