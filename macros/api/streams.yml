# Writing and reading a stream
macros:
  - name: materialization_incremental_versioned_default
    description: |
      Builds a stream. Each run reads the source from the checkpoint on, keeps the highest version of each key, and
      commits the new checkpoint with the data. The settings go under `meta.tidemark`.

      A stream `M` has five tables in one schema, so a backup of the schema holds both the data and the checkpoint.
      The last three tables are only appended to, except by erasing and pruning.

      - `M` has a row for each live key. It has the model's columns, `_tidemark_batch`, and `_tidemark_deleted`, which
        is false.
      - `M__tombstones` has a row for each deleted key, in which `_tidemark_deleted` is true. It has the same columns as
        `M`, so `union all` joins the two.
      - `M__journal` has a row for each accepted version, and for each withdrawal of a version. It adds
        `_tidemark_valid_from` and `_tidemark_verdict`, which is `applied`, `stale`, `corrected` or `retracted`. A
        `retracted` row withdraws the entry with the same key and version from the batch in `_tidemark_withdraws`.
      - `M__quarantine` has each invalid, conflicting or held row. It adds `_tidemark_problem` and `_tidemark_reason`,
        which is `held`, `conflict`, or `invalid: ` followed by the problem.
      - `M__batches` is the ledger. Its columns are listed under `tidemark.batches`.

      Other tables, and ledger columns whose names start with `_`, are private. The private table `_M__query` stores the
      model's compiled SQL, so keep secrets in the profile and out of your models.

      dbt's own features work on a stream as follows.

      - Pre-hooks commit with a run's first batch, and post-hooks with its last. On Trino and under dbt 2, hooks commit
        separately.
      - `grants` apply to the table. Only `select` also covers the stream's other tables, so that the
        grantee can run `status`, `show`, `trace`, `reconcile` and the generic tests.
      - `indexes` and `persist_docs` apply to the table. As on an incremental model, a new index takes `--full-refresh`.
      - A contract applies to the table, and may leave out `_tidemark_deleted` and `_tidemark_batch`. A violation fails
        the run, and so does a value that the contract's type would round. Use `checks` if you would rather quarantine
        the row. When the constraints change, the next run makes the table anew from the journal. dbt warns that it
        will ignore them, which it says of any materialization but its own.
      - `--empty` and `--sample` create any missing tables, and write no rows.
      - `--full-refresh` reads the source again, and records what differs as corrections.
      - A unit test checks only the select.
      - `is_incremental()` is always false. Use `tidemark.in_window` instead.

  - name: in_window
    description: |
      A condition that limits a scan of the source to the positions that this batch reads. It replaces an
      `is_incremental()` filter, and may be inside an ephemeral model. Outside a run, it is true.

      Tidemark also applies the window to the query's result. A model without this macro is therefore still right, but
      it may scan the whole source.
    arguments:
      - name: cursor
        type: any
        description: The cursor as SQL, or a list with an expression for each of its columns.
      - name: bounds
        type: optional[relation]
        description: >
          A `ref()` or `source()` with exactly one row, or one row for each partition. `retained_from` is the lowest
          position that the source can still replay. `complete_to` is the highest position with nothing pending below
          it, and a run stops there. Either column may be NULL. For a cursor of several columns, each is a JSON array.
      - name: manifest
        type: optional[relation]
        description: >
          A `ref()` or `source()` with a row for each complete extract. It has the cursor's columns, and `extracted_at`
          for when the extract was taken. It may also have `expected_rows`, the number of rows that the model should
          return, and `unreadable_rows`, the number that could not be loaded.
      - name: partition
        type: any
        description: The stream's `partition` as SQL, or a list with an expression for each of its columns.

  - name: live
    description: >
      A subquery of the stream's table without the columns whose names start with `_tidemark_`, unless they are in the
      key.
    arguments:
      - &stream_ref
        name: stream
        type: relation
        description: A `ref()` of the stream.

  - name: active
    description: A subquery of the stream's table with every column. A plain `ref()` gives the same rows.
    arguments: [*stream_ref]

  - name: tombstones
    description: A subquery of the stream's tombstones, with the same columns as its table.
    arguments: [*stream_ref]

  - name: at_batch
    description: >
      A subquery of the stream's live rows and tombstones as they stood after a batch. Use it to pin a report or a
      training set. For only the live rows, add `where not _tidemark_deleted`.
    arguments:
      - *stream_ref
      - name: batch
        type: integer
        description: A batch that has been recorded, or 0 for the time before the first batch.

  - name: status
    description: |
      A subquery with one row about the stream, so that a reader can flag doubtful data. Its `state` is `ok`,
      `failing`, `held`, `waiting`, `incomplete` or `not_started`. Its other columns are `reason`, `explanation`,
      `cursor`, `batch`, `held_batch`, `acknowledged`, `live_rows`, `held_rows`, `quarantined_rows`,
      `checkpoint_moved_at`, `recorded_at`, `audited_at`, `audit_is_off`, `incident` and `found_at`.

      Under `dbt run-operation`, it prints the same figures. Unlike the command, it does not read the sources to find
      the lag.
    arguments:
      - name: stream
        type: any
        description: In a query, a `ref()` of the stream. In an operation, the stream's name, or none for every stream.

  - name: batches
    description: |
      The stream's ledger, which has a row for each batch, decision or other operation. A run that finds nothing new
      adds no row.

      The stream's checkpoint is the `cursor_to` of the newest row, and is NULL until something has been read. It is
      stored as text with no loss of precision. A time is ISO 8601 in UTC, a cursor of several columns is a JSON array,
      and a partitioned stream has a JSON object of positions. A stream of extracts without a cursor stores the
      extract's digest. A derived stream stores a JSON object with each input stream's batch and that batch's
      `recorded_at`, and the fingerprint of any other input that it scans.

      | Column | Holds |
      |---|---|
      | `batch` | A rising integer |
      | `outcome` | What happened. The values are listed below |
      | `reason`, `explanation`, `gates` | Why the batch was held, the figures in words, and every gate's finding as JSON |
      | `cursor_from`, `cursor_to` | The checkpoint before and after |
      | `held_to`, `held_batch`, `incident` | While a hold is open: the end of its window, its batch, and the first batch of its incident |
      | `rows_read` | The sum of the next four columns. A key that is gone from an extract counts as a row read |
      | `rows_applied`, `rows_stale`, `rows_duplicate`, `rows_quarantined` | Rows by verdict. All rows of a held batch count as quarantined |
      | `rows_corrected` | The applied rows that are corrections |
      | `rows_late` | The rows that the audit found behind the checkpoint. They also count under their verdicts |
      | `rows_retracted` | The journal entries that were withdrawn |
      | `rows_erased` | The rows of erased keys. They also count as duplicates |
      | `rows_removed` | The rows that erasing or pruning deleted from the journal and the quarantine |
      | `inserts`, `updates`, `deletes`, `reversals` | What the batch did to keys, or would do if it is held |
      | `digest` | A hash of an extract, a held batch or a backfill. It does not depend on the order of rows or columns |
      | `copy_position`, `copy_rows`, `copy_unreadable` | An extract's position, and its numbers of rows and of unreadable rows |
      | `copy_at`, `published_at` | An extract's time, and its publisher's own time |
      | `decision`, `refers_to`, `decided_by`, `note` | What was decided, about which batch, by whom, and why |
      | `backfill_id` | The name of a backfill |
      | `pruned_before` | The horizon of a pruning. `refers_to` is then the last batch before the horizon |
      | `run_id`, `transform_version` | dbt's invocation id, and the version of the model |
      | `recorded_at` | The time in UTC, which is always later than in the row before |
      | `format_version` | The stored format. A release refuses a ledger of a newer format, and leaves it untouched |

      | `outcome` | Means |
      |---|---|
      | `published` | Rows were stored |
      | `unchanged` | The checkpoint moved or a hold ended, but there was nothing new to store |
      | `held` | A gate or a retraction stopped the batch |
      | `decided` | A person made a decision. After `accept` or `partial`, a `published` row follows |
      | `claimed` | On Trino, the batch in the next row is about to be written |
      | `undone` | On Trino, a full refresh or a reset took back a claimed batch |
      | `retracted`, `rebuilt`, `backfilled`, `replayed`, `pruned` | That operation took place |
      | `erased`, `readmitted` | Keys were erased, or let in again. A derived stream's `erased` row has no checkpoint |
      | `resynced` | A resync took place. Accepting a rewind is recorded as a resync with no position |
      | `migrated` | A migration took place. A new cursor has the `decision` `new_cursor`, and may be recorded as a resync |
      | `renamed` | A run renamed the `model` or its `columns`, as `reason` says |
      | `upgraded` | The stream was taken from an earlier stored format to that of this release |
    arguments: [*stream_ref]

  - name: follow
    description: >
      A subquery of an input's live rows, for a derived stream. With a proof, a run recomputes only the rows that
      the input's changes can reach.
    arguments:
      - &followed
        name: stream
        type: relation
        description: The `ref()` of a stream. With a `cursor`, the `ref()` or `source()` of a table or view.
      - name: "on"
        type: any
        description: >
          Optional. The columns by which a change reaches the model, which `tidemark prove` prefers if they are sound,
          and `trust_on` uses without a proof. Give a name, a list of names, or a mapping from the model's
          column names to SQL over the input's columns, without a table name.
      - &cursor
        name: cursor
        type: string
        description: Only for an input that is not a stream. The column that rises as its rows are loaded.

  - name: in_changed_groups
    description: >
      The `where` condition of an ordinary incremental model. With a proof, the model recomputes only the groups that
      an input's changes have touched since it last ran. Without one, and on a first build, the condition is true. To
      follow two inputs that share the grouping columns, join two conditions with `or`. A microbatch model cannot use it.
    arguments:
      - *followed
      - name: groups
        type: any
        description: A column, a list of columns, or a mapping from the model's column names to SQL over the input's.
      - *cursor
