# The streams that the cases play, and the tables of the source `cases` that they read.
sources:
  changes: {seq: bigint, id: text, version: integer, deleted: boolean, value: integer}
  bounds: {retained_from: bigint, complete_to: bigint}
  two_part_key_changes: {seq: bigint, rack: text, slot: text, value: integer}
  two_part_cursor_changes: {file: integer, pos: integer, id: text, value: integer}
  wide_cursor_changes: {seq: "decimal(38,0)", id: text, value: integer}
  timed_changes: {updated_at: timestamp, id: text, value: integer}
  timed_without_overlap_changes: {updated_at: timestamp, id: text, value: integer}
  unsent_changes: {seq: bigint, id: text, value: text}
  unsent_with_deletes_changes: {seq: bigint, id: text, deleted: boolean, value: text}
  unsent_with_checks_changes: {seq: bigint, id: text, value: text, amount: integer}
  unsent_in_two_columns_changes: {seq: bigint, id: text, version: integer, value: text, note: text}
  unsent_with_versions_changes: {seq: bigint, id: text, version: integer, value: text}
  partitioned_changes: {part: integer, seq: bigint, id: text, version: integer, wiped: boolean, value: integer}
  partial_extracts: {extract_id: integer, id: integer, tenant: text, value: text}
  extracts: {extract_id: integer, id: integer, value: text, published_at: timestamp}
  manifest: {extract_id: integer, extracted_at: timestamp, expected_rows: integer, unreadable_rows: integer}

models:
  log:
    unique_key: [id]
    settings: {cursor: seq, version: version, deleted: deleted}
    sql: |
      select * from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq') }}

  bounded:
    unique_key: [id]
    settings: {cursor: seq, version: version, deleted: deleted}
    sql: |
      select * from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq', bounds=source('cases', 'bounds')) }}

  checked:
    unique_key: [id]
    settings: {cursor: seq, version: version, deleted: deleted, checks: {not_negative: "value >= 0"}}
    sql: |
      select * from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq') }}

  two_part_key:
    unique_key: [rack, slot]
    settings: {cursor: seq}
    sql: |
      select * from {{ source('cases', 'two_part_key_changes') }}
      where {{ tidemark.in_window('seq') }}

  two_part_cursor:
    unique_key: [id]
    settings: {cursor: [file, pos]}
    sql: |
      select * from {{ source('cases', 'two_part_cursor_changes') }}
      where {{ tidemark.in_window(['file', 'pos']) }}

  wide_cursor:
    unique_key: [id]
    settings: {cursor: seq}
    sql: |
      select * from {{ source('cases', 'wide_cursor_changes') }}
      where {{ tidemark.in_window('seq') }}

  timed:
    unique_key: [id]
    settings: {cursor: updated_at, lookback: "60 seconds"}
    sql: |
      select * from {{ source('cases', 'timed_changes') }}
      where {{ tidemark.in_window('updated_at') }}

  timed_without_overlap:
    unique_key: [id]
    settings: {cursor: updated_at, lookback: 0}
    sql: |
      select * from {{ source('cases', 'timed_without_overlap_changes') }}
      where {{ tidemark.in_window('updated_at') }}

  small_batches:
    unique_key: [id]
    settings: {cursor: seq, version: version, deleted: deleted, batch_size: 2}
    sql: |
      select * from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq') }}

  contiguous:
    unique_key: [id]
    settings: {cursor: seq, version: version, deleted: deleted, contiguous: true}
    sql: |
      select * from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq') }}

  in_order:
    unique_key: [id]
    settings: {cursor: seq, version: version, deleted: deleted, gates: {max_stale_ratio: 0}}
    sql: |
      select * from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq') }}

  unsent:
    unique_key: [id]
    settings: {cursor: seq, unavailable: __not_sent}
    sql: |
      select * from {{ source('cases', 'unsent_changes') }}
      where {{ tidemark.in_window('seq') }}

  unsent_with_deletes:
    unique_key: [id]
    settings: {cursor: seq, deleted: deleted, unavailable: __not_sent}
    sql: |
      select * from {{ source('cases', 'unsent_with_deletes_changes') }}
      where {{ tidemark.in_window('seq') }}

  unsent_with_checks:
    unique_key: [id]
    settings: {cursor: seq, unavailable: __not_sent, checks: {positive: "amount > 0"}}
    sql: |
      select * from {{ source('cases', 'unsent_with_checks_changes') }}
      where {{ tidemark.in_window('seq') }}

  unsent_in_two_columns:
    unique_key: [id]
    settings: {cursor: seq, version: version, unavailable: __not_sent}
    sql: |
      select * from {{ source('cases', 'unsent_in_two_columns_changes') }}
      where {{ tidemark.in_window('seq') }}

  unsent_with_versions:
    unique_key: [id]
    settings: {cursor: seq, version: version, unavailable: __not_sent}
    sql: |
      select * from {{ source('cases', 'unsent_with_versions_changes') }}
      where {{ tidemark.in_window('seq') }}

  partitioned:
    unique_key: [id]
    settings: {partition: part, cursor: seq, version: version, truncates: wiped}
    sql: |
      select * from {{ source('cases', 'partitioned_changes') }}
      where {{ tidemark.in_window('seq', partition='part') }}

  partitioned_without_version:
    unique_key: [id]
    settings: {partition: part, cursor: seq}
    sql: |
      select * from {{ source('cases', 'partitioned_changes') }}
      where {{ tidemark.in_window('seq', partition='part') }}

  partition_in_key:
    unique_key: [part, id]
    settings: {partition: part, cursor: seq, version: version, truncates: wiped}
    sql: |
      select * from {{ source('cases', 'partitioned_changes') }}
      where {{ tidemark.in_window('seq', partition='part') }}

  partial_copies:
    unique_key: [id]
    settings: {mode: extracts, cursor: extract_id, scope: tenant}
    sql: |
      select * from {{ source('cases', 'partial_extracts') }}
      where {{ tidemark.in_window('extract_id') }}

  copies:
    unique_key: [id]
    settings: {mode: extracts, cursor: extract_id}
    sql: |
      select * from {{ source('cases', 'extracts') }}
      where {{ tidemark.in_window('extract_id', manifest=source('cases', 'manifest')) }}

  dated_copies:
    unique_key: [id]
    settings: {mode: extracts, cursor: extract_id, published_at: published_at}
    sql: |
      select * from {{ source('cases', 'extracts') }}
      where {{ tidemark.in_window('extract_id', manifest=source('cases', 'manifest')) }}
