macros:
  - name: materialization_incremental_versioned_default
    description: >
      A stream. Reads a bounded window by cursor, merges by version, and commits the checkpoint with the data.
      Its settings go under `meta.tidemark`.

  - name: in_window
    description: A condition that puts a stream's cursor window where its scan is. Outside a run it is true.
    arguments:
      - name: cursor
        type: any
        description: The cursor as SQL, or a list with one expression for each of its columns.
      - name: bounds
        type: optional[relation]
        description: One row in which the source declares `retained_from` and `complete_to`.
      - name: manifest
        type: optional[relation]
        description: One row per complete extract, with the cursor and `extracted_at`.
      - name: partition
        type: any
        description: The stream's `partition` as SQL, or a list with one expression for each of its columns.

  - name: active
    description: The stream's table without tombstones.
    arguments:
      - &stream_ref
        name: stream
        type: relation
        description: A `ref()` of the stream.

  - name: live
    description: The stream's live rows, in the model's own columns.
    arguments: [*stream_ref]

  - name: follow
    description: The same rows, for a derived stream, which works its own out again where these change.
    arguments:
      - *stream_ref
      - name: "on"
        type: any
        description: >
          The columns by which a change reaches the model: a name, a list, or the model's names with their SQL over the
          stream's columns.

  - name: at_batch
    description: The stream's table as it stood after a batch, tombstones included.
    arguments:
      - *stream_ref
      - name: batch
        type: integer
        description: A batch that has been recorded, or 0 for before the first.

  - name: status
    description: >
      One row with the stream's state, checkpoint and counts, so that readers can flag held data. As an operation, it
      prints them.
    arguments:
      - name: stream
        type: any
        description: In a query, a `ref()` of the stream. In an operation, its name; by default, every stream.

  - name: plan
    description: >
      An operation that prints what the next run would do to each stream, and changes nothing. It fails as that run
      would.
    arguments:
      - name: select
        type: optional[list[string]]
        description: The streams to plan, and any tables above them that the run would build. By default, all.

  - name: show
    description: An operation that prints what is held or quarantined, why, and the commands that would resolve it.
    arguments:
      - name: stream
        type: string
        description: The stream's name.
      - name: batch
        type: optional[integer]
        description: Any batch. By default the held one, else the newest.

  - name: batches
    description: The stream's ledger, with a row for each thing that happened to it.
    arguments: [*stream_ref]

  - name: bitemporal
    description: The whole body of a snapshot that keeps every belief about a stream, in valid and in known time.
    arguments: [*stream_ref]

  - name: as_of
    description: The live rows of a bitemporal snapshot at one valid time, as known at one time.
    arguments:
      - &history
        name: history
        type: relation
        description: A `ref()` of the snapshot.
      - name: valid_at
        type: optional[string]
        description: A SQL time expression. By default, the latest.
      - &known_at
        name: known_at
        type: optional[string]
        description: A SQL time expression. By default, the latest.

  - name: scd2
    description: A type 2 dimension, with a row for each stretch of valid time in which some columns stayed the same.
    arguments:
      - *history
      - name: columns
        type: any
        description: The column, or list of columns, whose changes start a new row.

  - name: join_as_of
    description: A left join that gives each row the state that was valid at its own time.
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
        description: A SQL time expression, usually the event's time.
      - *known_at

  - name: in_changed_groups
    description: >
      The `where` condition of an incremental model that recomputes only the groups which a stream's changes have
      touched since that model last ran.
    arguments:
      - *stream_ref
      - name: groups
        type: any
        description: A column, a list of columns, or the model's column names with their SQL over the stream's columns.

  - name: resolve
    description: An operation that records a decision on a held stream, and carries it out.
    arguments:
      - &stream_name
        name: stream
        type: string
        description: The model's name.
      - name: decision
        type: string
        description: "`wait`, `accept`, `partial` or `reject`."
      - &by
        name: by
        type: string
        description: Who decided.
      - &note
        name: note
        type: string
        description: Why.
      - name: as_change
        type: bool
        description: With `accept` of a restatement, says that its reversals really happened.
      - name: batch
        type: optional[integer]
        description: Refuses unless this is still the held batch.
      - &dry_run
        name: dry_run
        type: bool
        description: Says what would happen, and changes nothing.

  - name: retract
    description: An operation that withdraws a published batch, or all those of one run.
    arguments:
      - *stream_name
      - *by
      - *note
      - name: batch
        type: optional[integer]
        description: The batch to withdraw.
      - name: run_id
        type: optional[string]
        description: In place of `batch`, the run whose batches to withdraw.
      - *dry_run

  - name: erase
    description: An operation that removes every version of some keys, here and downstream, and keeps them out.
    arguments:
      - name: stream
        type: string
        description: The stream's name, or a landed table as SCHEMA.TABLE.
      - *by
      - *note
      - name: keys
        type: optional[list[any]]
        description: A value for each key, or a list of values if the key has several columns.
      - name: where
        type: optional[string]
        description: In place of `keys`, a predicate. A key goes if any of its versions meets it.
      - name: readmit
        type: bool
        description: Lets the keys in again.
      - *dry_run

  - name: prune
    description: >
      An operation that drops a stream's history that was superseded before a time, or a landed table's loads that
      were landed before it.
    arguments:
      - name: stream
        type: string
        description: The name of a stream, or a landed table as SCHEMA.TABLE.
      - *by
      - *note
      - name: before
        type: string
        description: A date or time in UTC, or an age such as '400 days'.
      - *dry_run

  - name: resync
    description: An operation that makes an extract the stream's state, and goes on after its position.
    arguments:
      - *stream_name
      - &relation
        name: relation
        type: string
        description: A table or view with the model's columns, as `schema.table`, or the name of a model or seed.
      - *by
      - *note
      - name: position
        type: any
        description: >-
          Where the extract is consistent. A list for a cursor of several columns; none for a stream without one.

  - name: backfill
    description: An operation that merges old changes under the version guard. The checkpoint stays.
    arguments:
      - *stream_name
      - *relation
      - name: id
        type: string
        description: Names the backfill, so that a repeat changes nothing.
      - *by
      - *note
      - *dry_run

  - name: replay
    description: An operation that judges quarantined rows again, with the model and its checks as they are now.
    arguments:
      - *stream_name
      - *by
      - *note
      - name: batch
        type: optional[integer]
        description: Only the rows that this batch quarantined.
      - *dry_run
      - &compiled_sql
        name: compiled_sql
        type: optional[string]
        description: The model as `dbt compile` gives it, if its query has changed since it last ran.

  - name: migrate
    description: An operation that carries a stream over to a changed cursor, version or key, keeping its history.
    arguments:
      - *stream_name
      - *by
      - *note
      - name: position
        type: any
        description: With a new cursor, the position in it up to which everything has been read.
      - name: fill
        type: optional[dict[string, string]]
        description: By each new column of the key or version, SQL for its value in stored rows that have none.
      - *dry_run
      - *compiled_sql

  - name: restore_values
    description: An operation that puts back the values that a change of type emptied or rounded in an earlier release.
    arguments:
      - *stream_name
      - name: skip_unfit
        type: bool
        description: Leave the values that their column's type cannot hold, instead of stopping at them.
      - *dry_run

  - name: reset
    description: An operation that sets a stream's tables and snapshots aside, so that the next run starts over.
    arguments: [*stream_name, *by, *note]

  # dbt 1.12 does not see the arguments of a generic test, and warns of any that are listed under `arguments`.
  - name: test_matches_source
    description: >-
      Fails for each key that is missing, extra, different or repeated against the source as of the checkpoint.

  - name: test_matches_relation
    description: |
      Fails for each key that is missing, extra, different or repeated against a trusted relation.

      - `to`: The trusted relation.
      - `columns`: The columns to compare. By default, the payload and version columns that both have.

  - name: test_control_totals
    description: |
      Fails for each declared figure that the live rows do not give. A figure is a number or a SQL query.

      - `rows`: The number of live rows.
      - `distinct`: SQL expressions with their number of distinct values.
      - `sums`: SQL expressions with their sum.

  - name: test_books_balance
    description: Fails wherever a stream's table, journal, quarantine and ledger disagree.

  - name: test_keeps_up
    description: |
      Fails when too many rows wait, or the checkpoint has stood still for too long.

      - `max_lag_rows`: The most rows that may be held or unread.
      - `max_idle`: The longest time since the checkpoint moved, such as `2 hours`.

  - name: test_subscribers_keep_up
    description: |
      Fails for each subscriber that has waited too long, has too many dead letters, or has lost its place.

      - `max_wait`: The longest that an event may wait, such as `15 minutes`.
      - `max_dead_letters`: The most dead letters that a subscriber may have. By default, none.
      - `subscribers`: The names to check. By default, all.

  - name: test_beliefs_are_consistent
    description: >-
      Fails for each row of a bitemporal snapshot that overlaps another in both times, or has an inverted interval.
