# History
macros:
  - name: bitemporal
    description: >
      The whole body of a snapshot that records when each version of a stream's rows was true, and when Tidemark knew
      it. Leave dbt's `hard_deletes`, `dbt_valid_to_current` and `snapshot_meta_column_names` unset.
    arguments:
      - name: stream
        type: relation
        description: A `ref()` of the stream.

  - name: as_of
    description: A subquery of the rows that were live at one time, as far as was known at another time.
    arguments:
      - &history
        name: history
        type: relation
        description: A `ref()` of the bitemporal snapshot.
      - name: valid_at
        type: optional[string]
        description: When the rows were true, as a SQL expression. By default, the latest time.
      - &known_at
        name: known_at
        type: optional[string]
        description: When Tidemark knew of them, as a SQL expression. By default, the latest time.

  - name: join_as_of
    description: A left join that gives each row the state that was valid at that row's own time.
    arguments:
      - *history
      - name: alias
        type: string
        description: The name under which the query refers to the joined state.
      - name: "on"
        type: string
        description: The condition that pairs the keys.
      - name: valid_at
        type: string
        description: When the state was true, as a SQL expression. This is usually the event's time.
      - *known_at

  - name: scd2
    description: >
      A subquery that gives a type 2 dimension, as it is believed now. It has the key, the given columns, `valid_from`,
      `valid_to` and `is_current`. There is a row for each period in which those columns stayed the same, and a delete
      ends a period. The current row has NULL in `valid_to`. Pruning keeps the start of each period, for the models that
      call this macro when the pruning runs.
    arguments:
      - *history
      - name: columns
        type: any
        description: The column, or list of columns, whose changes start a new row.
