macros:
  - name: debezium
    description: >
      A relation of a stream's rows, from Debezium's JSON change events with or without the schema wrapper. It has the
      position, the given columns, `_deleted`, `_changed_at` and `_tidemark_invalid`, and applies the cursor window.
      If the stream sets `truncates`, it has a column of that name too.
    arguments:
      - name: events
        type: relation
        description: The `source()` or `ref()` in which the events landed.
      - name: key
        type: any
        description: The column, or list of columns, that is the stream's `unique_key`.
      - name: columns
        type: dict[string, string]
        description: >
          Each field to take, with its SQL type, or `epoch_millis`, `epoch_micros`, `epoch_nanos` or
          `base64_decimal(precision, scale)`.
      - name: position
        type: any
        description: >
          The column, or list of columns, that orders the events as they arrived, and is the stream's `cursor`. By
          default `_tidemark_load` and `_tidemark_line`.
      - name: value
        type: optional[string]
        description: The column that holds each whole event as JSON, for a table that `tidemark land` did not fill.
      - name: table
        type: optional[string]
        description: Take only the events whose `source.table` is this.
      - name: connector
        type: optional[string]
        description: >
          `postgresql`, `mysql` or `sqlserver`. Adds the column `_version`, the order of the source's own log, which
          is to be the stream's `version`.
      - name: partition
        type: any
        description: The column, or list of columns, that is the stream's `partition`, for a topic that has several.
