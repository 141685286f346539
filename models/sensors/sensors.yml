models:
  - name: readings
    description: The newest version of each sensor reading.
    data_tests:
      - tidemark.matches_source
      - tidemark.books_balance
      - tidemark.keeps_up:
          arguments: {max_lag_rows: 0}
      - tidemark.control_totals:
          arguments: {rows: 3, sums: {value: 57}}
    columns:
      - name: seq
        description: The cursor, which is the log position that brought this version.
      - name: reading_id
        description: The key.
        data_tests: [unique, not_null]
      - name: version
        description: Rises with each change to a reading, whatever order the changes arrive in.
      - name: deleted
        description: Whether this version is a delete.
      - name: measured_at
        description: When the sensor took the reading, in UTC.
      - name: value
        description: The reading.

  - name: daily_totals
    description: Totals by day. A run recomputes only the days that a change has touched.
    columns:
      - name: measured_on
        description: The day, in UTC.
        data_tests: [unique]
      - name: readings
        description: The readings of that day.
      - name: total
        description: Their sum.
