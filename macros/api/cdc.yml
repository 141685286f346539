# Change feeds
macros:
  - name: debezium
    description: |
      A subquery of a stream's rows, made from Debezium's JSON change events with or without the `schema` and `payload`
      wrapper. It applies the stream's window itself.

      It has the position, the given columns, `_deleted`, `_changed_at` (from `source.ts_ms`, in UTC) and
      `_tidemark_invalid`. If the stream sets `truncates`, it has a column of that name too.

      | Event | Becomes |
      |---|---|
      | `r`, `c`, `u` | The row in `after` |
      | `d` | A tombstone for the key in `before`. Without a key, as under `REPLICA IDENTITY NOTHING`, it is invalid |
      | A change of key | A tombstone and a new row, whether it comes as `d` and `c` or as one `u` |
      | `t` | A truncate. If the stream does not set `truncates`, the event is quarantined, and in a stream without partitions each earlier key gets a tombstone |
      | A null message, or `m` | Nothing |
      | Anything else, a value that does not fit its type, or text with a NUL | An invalid row |

      | Type in `columns` | Reads |
      |---|---|
      | `text` | Anything. Nested values become JSON text, and binary values base64 |
      | Integer, floating-point and decimal types, `boolean`, `uuid` | The number or text |
      | `date` | Days since 1970, or ISO text such as `2019-07-09Z` |
      | `timestamp`, `timestamp with time zone`, `time` | ISO text, as in `ZonedTimestamp` |
      | `epoch_millis`, `epoch_micros`, `epoch_nanos` | `Timestamp`, `MicroTimestamp` and `NanoTimestamp`, as a timestamp |
      | `base64_decimal(10, 2)` | A decimal under the default `decimal.handling.mode`. The scale must match the source column |

      Timestamps are cut to microseconds. PostgreSQL's `infinity` and `-infinity` are kept, except on Trino, where they
      make the row invalid. For a decimal without a fixed scale, set `decimal.handling.mode` to `string`. DuckDB reads a
      JSON number with a fraction as a double, so a wide decimal is exact only as text or base64.

      Changes to one key that tie within a transaction apply in order of arrival, and get a suffix on `_version`.

      | `connector` | `_version` is text made from these fields of `source` |
      |---|---|
      | `postgresql` | The commit in `sequence`, then `lsn` |
      | `mysql` | The number of `file`, then `pos` and `row` |
      | `sqlserver` | `commit_lsn`, `change_lsn` and `event_serial_no` |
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
          Each field to take, spelled as in the events, with its type. A field that an event lacks is NULL.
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
        description: Takes only the events with this `source.table`. It is required if several tables land together.
      - name: connector
        type: optional[string]
        description: >
          `postgresql`, `mysql` or `sqlserver`. Adds the column `_version`, the order of the source's own log, which
          is to be the stream's `version`.
      - name: partition
        type: any
        description: The column, or list of columns, that is the stream's `partition`, for a topic that has several.
