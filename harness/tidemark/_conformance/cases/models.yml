# The models that the cases play, parents first, and the tables of the source `cases` that they read. A model with
# `settings` is a stream. dbt parses none of this, so `config` also has what a model's macros would set.
# The SQL and the types must suit every warehouse.
sources:
  changes: {seq: bigint, id: text, version: integer, deleted: boolean, value: integer}
  bounds: {retained_from: bigint, complete_to: bigint}
  two_part_key_changes: {seq: bigint, rack: text, slot: text, value: integer}
  two_part_cursor_changes: {file: integer, pos: integer, id: text, value: integer}
  wide_cursor_changes: {seq: "decimal(29,0)", id: text, value: integer}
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
  edits: {select_list: text}
  texts: {seq: bigint, id: text, typed: text}
  zoned_changes: {updated_at: zoned, id: text, value: integer}
  order_changes: {seq: bigint, order_id: integer, customer_id: text, amount: integer, deleted: boolean}
  customer_changes: {seq: bigint, customer_id: text, region: text}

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

  zoned:
    unique_key: [id]
    settings: {cursor: updated_at, lookback: 0}
    sql: |
      select * from {{ source('cases', 'zoned_changes') }}
      where {{ tidemark.in_window('updated_at') }}

  keyed_by_text:
    unique_key: [id]
    settings: {cursor: seq}
    sql: |
      select * from {{ source('cases', 'texts') }}
      where {{ tidemark.in_window('seq') }}

  numbers:
    unique_key: [id]
    settings: {cursor: seq}
    sql: |
      select
          seq,
          id,
          {{ tidemark.cast_decimal("case when id like 'D%' then typed end", 'amount', 12, 2, thousands=',') }},
          {{ tidemark.cast_integer("case when id like 'I%' then typed end", 'units', nulls=['NA']) }},
          {{ tidemark.cast_boolean("case when id like 'B%' then typed end", 'is_set') }}
      from {{ source('cases', 'texts') }}
      where {{ tidemark.in_window('seq') }}

  dates:
    unique_key: [id]
    settings: {cursor: seq}
    sql: |
      select seq, id, {{ tidemark.cast_date('typed', 'due_on', order='dmy') }}
      from {{ source('cases', 'texts') }}
      where {{ tidemark.in_window('seq') }}

  times:
    unique_key: [id]
    settings: {cursor: seq}
    sql: |
      select seq, id, {{ tidemark.cast_timestamp('typed', 'seen_at') }}
      from {{ source('cases', 'texts') }}
      where {{ tidemark.in_window('seq') }}

  # A case edits this model by replacing the row of `edits`.
  edited:
    unique_key: [id]
    settings: {cursor: seq}
    config: {on_schema_change: sync_all_columns}
    sql: |
      select seq, id, {{ run_query('select * from ' ~ source('cases', 'edits')).rows[0][0] }}
      from {{ source('cases', 'changes') }}
      where {{ tidemark.in_window('seq') }}

  timed_history:
    resource_type: snapshot
    config: &bitemporal
      materialized: snapshot
      strategy: tidemark.__beliefs
      unique_key: _tidemark_belief
      pre-hook: [{sql: "{{ tidemark._prepare_beliefs() }}"}]
      post-hook: [{sql: "{{ tidemark._close_beliefs() }}"}, {sql: "{{ tidemark._record_progress() }}"}]
    sql: "{{ tidemark.bitemporal(ref('timed')) }}"

  edited_history:
    resource_type: snapshot
    config: *bitemporal
    sql: "{{ tidemark.bitemporal(ref('edited')) }}"

  orders:
    unique_key: [order_id]
    settings: {cursor: seq, deleted: deleted}
    sql: |
      select * from {{ source('cases', 'order_changes') }}
      where {{ tidemark.in_window('seq') }}

  customers:
    unique_key: [customer_id]
    settings: {cursor: seq, checks: {has_region: "region <> ''"}}
    sql: |
      select * from {{ source('cases', 'customer_changes') }}
      where {{ tidemark.in_window('seq') }}

  customers_history:
    resource_type: snapshot
    config: *bitemporal
    sql: "{{ tidemark.bitemporal(ref('customers')) }}"

  regional_orders:
    unique_key: [order_id]
    settings: {mode: derived}
    sql: &regional_orders |
      select orders.order_id, orders.customer_id, orders.amount, customers.region
      from {{ tidemark.follow(ref('orders'), on='order_id') }} as orders
      left join {{ tidemark.follow(ref('customers'), on='customer_id') }} as customers
          on orders.customer_id = customers.customer_id

  # The cases have no file of proofs, so it is `trust_on` that makes a run narrow.
  narrow_orders:
    unique_key: [order_id]
    settings: {mode: derived, trust_on: true}
    sql: *regional_orders

  customer_totals:
    config:
      materialized: incremental
      meta: {tidemark: {trust_on: true}}
      pre-hook: [{sql: "{{ tidemark._clear_changed_groups() }}"}]
      post-hook: [{sql: "{{ tidemark._conclude_groups() }}"}, {sql: "{{ tidemark._record_progress() }}"}]
    sql: |
      select customer_id, sum(amount) as total
      from {{ tidemark.live(ref('orders')) }} as orders
      where {{ tidemark.in_changed_groups(ref('orders'), 'customer_id') }}
      group by customer_id
