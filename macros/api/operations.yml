# Operations
macros:
  - name: plan
    description: >
      An operation that compares each stream's settings and columns with what is stored, and only reads. It stops with
      the run's error at a change that a run would refuse. The command `tidemark plan` also foresees holds.
    arguments:
      - name: select
        type: optional[list[string]]
        description: The streams to compare. By default, all.

  - name: show
    description: An operation that prints what is held or quarantined, why, and the commands that would resolve it.
    arguments:
      - name: stream
        type: string
        description: The stream's name.
      - name: batch
        type: optional[integer]
        description: The batch to explain. By default, the held batch, or else the newest batch.

  - name: resolve
    description: An operation that records a decision on a held stream, or acknowledges a waiting or incomplete one.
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
        description: Who decided. It is recorded in the ledger.
      - &note
        name: note
        type: string
        description: Why. It is recorded in the ledger.
      - name: as_change
        type: bool
        description: With `accept` of a restatement, says that its reversals really happened.
      - name: batch
        type: optional[integer]
        description: The batch that you looked at. The decision is refused if another batch is held by now.
      - &dry_run
        name: dry_run
        type: bool
        description: Says what would happen, and changes nothing.

  - name: retract
    description: An operation that withdraws a published batch, or every batch of one run.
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
        description: In place of `keys`, a predicate. A key is erased if any of its versions meets the predicate.
      - name: readmit
        type: bool
        description: Lets the keys in again.
      - *dry_run
      - name: drop_history
        type: bool
        description: Lets a derived stream lose all its history where no proof narrows that.
      - name: cleared
        type: optional[list[string]]
        description: Tables that an earlier erasure named, as SCHEMA.TABLE, and that you have cleared by hand.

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
    description: >-
      An operation that replaces the stream's state with an extract, and reads on from its position. With `delete_gone`,
      it takes no extract, and deletes the keys that the source no longer has.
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
          The position at which the extract was taken. Give a list for a cursor of several columns, a mapping for
          partitions, and nothing for a stream without a cursor.
      - name: delete_gone
        type: bool
        description: Instead of a relation. Deletes the live keys that a polled source no longer has.
      - name: including_oldest
        type: bool
        description: With `delete_gone`, also deletes the keys from before the source's start, a resync or a backfill.
      - name: force
        type: bool
        description: With `delete_gone`, deletes more keys than the gate `max_delete_ratio` allows.

  - name: backfill
    description: An operation that merges old changes into a stream by version, and leaves the checkpoint where it is.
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
        description: Replays only the rows that this batch quarantined.
      - *dry_run
      - &compiled_sql
        name: compiled_sql
        type: optional[string]
        description: >
          The model as `dbt compile` gives it. An operation cannot compile a model, so give this if the query has
          changed since it last ran.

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
        description: For each new column of the key or version, the SQL that fills it in stored rows.
      - *dry_run
      - *compiled_sql

  - name: restore_values
    description: |
      An operation that puts back the values that a change of type emptied or rounded in release 0.1.0, which kept the
      originals in columns named `_tidemark_was_*`. Each run of such a stream warns until you call it.

      It restores the table, the journal, the quarantine and the snapshots. Derived models recompute, and subscribers
      get no event. If the model rounds these values on purpose, run it with `--full-refresh` afterwards.
    arguments:
      - *stream_name
      - name: skip_unfit
        type: bool
        description: >
          Skips the values that their column's type cannot hold, instead of stopping. They stay in `_tidemark_was_*`,
          and cannot be restored this way later.
      - *dry_run

  - name: reset
    description: An operation that sets a stream's tables and snapshots aside, so that the next run starts over.
    arguments: [*stream_name, *by, *note]
