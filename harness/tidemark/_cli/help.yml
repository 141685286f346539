# What `tidemark COMMAND --help` prints after the options. A section is a paragraph, or names with their meanings.

tidemark:
  Projects: >
    Run the command in a dbt project's folder. It finds the project, profile and target as dbt does. `--select`,
    `--exclude` and `--selector` also work as in dbt, so `--select a b` selects both. A selection that matches nothing
    is an error, unless `--state` is given.
  Names:
    STREAM: >
      A model's name. If two packages have a stream `orders`, write `eu.orders`. For a version of a model, write
      `orders.v1`; the bare name means the latest version. JSON, receipts, metrics and alerts use the same names.
    RELATION: "`SCHEMA.TABLE`, or the name of a model or seed."
  Output: >
    Results go to standard output, and progress and warnings to standard error. Outside a terminal there is no colour
    or line wrapping. In a terminal, `NO_COLOR=1` turns colour off.

backfill:
  JSON:
    revived: The keys that were deleted, and have a higher version in the backfill.
    added: The keys that the stream has never had.
    keys, samples: Within each of those two fields, the number of keys and up to five examples.

conformance:
  JSON: The same as for `tidemark test`, with `checks` in place of `scenarios`.

deliver:
  Exit code: It is 1 if delivery stopped early, or if the subscriber refused an event.
  Values in an event:
    integer: A number, for integers of up to 64 bits. JavaScript's `JSON.parse` rounds those above 2^53.
    float: A number, or one of the strings `NaN`, `Infinity` and `-Infinity`.
    decimal: A string of every digit. Integers wider than 64 bits are written in the same way.
    date, timestamp: ISO 8601, with times in UTC.
    binary: Base64.
    list, struct, map: >
      An array, an object, or an array of objects with `key` and `value`. A PostgreSQL array of several dimensions
      holds strings. On Trino, a `map` or `row` is Trino's own JSON.
    boolean, NULL: The same value in JSON.
    other: The value's text as a string. This includes JSON columns.
  A webhook's answers:
    2xx: The event is acknowledged.
    400, 409, 413, 422: The event becomes a dead letter, and the next event is sent. After 100 in a row, delivery stops.
    408, 425, 429, 5xx: >
      The event is sent again after `Retry-After` or a growing pause, as it is when no answer comes. Delivery stops
      after `--attempts`, or if it is asked to wait for over a minute.
    other: Delivery stops. Redirects are not followed.
  JSON:
    stream, subscriber: Whose events were sent, and to whom.
    ok, error: Whether all went well, and why delivery stopped.
    delivered, refused, replayed: The numbers of events.

diff:
  JSON, for each of streams:
    name, is_built: The stream, and whether its tables exist.
    added, removed, changed: The numbers of keys that a full refresh would correct.
    unread: The keys with a newer row in the source. These are not corrections.
    columns: The number of changed keys for each column.
    schema_changes: The columns that would be added, removed or retyped.
    samples: Up to five keys of each kind.
    warnings, error: What the refresh would warn of, and why it would fail.

erase:
  Keys: A file for `--keys-from` has a key on each line, with no header or quotes. Its keys are one operation.
  JSON:
    keys: The number of keys.
    removed: The number of rows removed from each table.
    left: Tidemark's own tables that may still have the rows, each with what to do. If there are any, it exits 1.
    not_reached: The other places where the data may remain.
    purge: The statements that purge the engine's old files.
    to_run: The derived models that have to run again.

init:
  What it guesses, from the first 100,000 rows:
    mode: >
      `changes` if a column was added by a loader or a log, if a table has a time of change, or if a file repeats its
      keys. Otherwise `extracts`, which is also the guess for Fivetran's tables.
    cursor: >
      For files, the load. For a table, when the row arrived (`seq`, `loaded_at`), or else when it changed. For
      extracts, a column such as `snapshot_date`.
    partition: Kafka's partition column, with the topic if there is one. The offset is then the cursor.
    lookback: 15 minutes, if the cursor is a time. Change it to the length of your longest transaction or sync.
    version: >
      A log position (`lsn`), a counter (`version`) or a time (`updated_at`). If that can tie, the order of arrival
      breaks the tie. A column that is empty in some row is never used.
    unique_key: Up to three columns that tell the rows apart. Columns named like an id are tried first.
    deleted: An operation (`op` is `d`), a flag (`is_deleted`) or a time (`deleted_at`).
    ignore_changes: The other columns that the loader adds.
  Casts: >
    A column of landed text is cast if all its values are whole numbers, decimals, booleans, or ISO dates or times. So
    `01234` and `01/02/2024` stay text.
  PostgreSQL: The new profile reads `PGHOST`, `PGPORT`, `PGUSER`, `PGDATABASE` and `DBT_ENV_SECRET_PGPASSWORD`.
  JSON:
    files: The files that were written.
    stream: The new stream, with its `guesses` and `cautions`.

land:
  Times: >
    `--extracted-at` takes ISO 8601, and a time without an offset is UTC. A time in a file's name must start with the
    year, as in `20240201T060000Z`, `2024-02-01_06-00-00` or `2024-02-01`.
  TABLE has the file's columns, and:
    _tidemark_load: The number of the load, from 1.
    _tidemark_line: The line on which the row starts, or its position from 1 in a JSON document or a Parquet file.
  TABLE__loads has a row for each load:
    _tidemark_load, load_id: Its number, and its `--id`.
    file_name, sha256: The file's name without its folder, and the digest of its bytes.
    extracted_at, landed_at: UTC timestamps without a zone.
    expected_rows: The value of `--expected-rows`, or else the number of rows landed.
    landed_rows, unreadable_rows: The lines that landed, and the lines that were rejected.
    column_names: The columns that the file had, as a JSON list.
    reading: The reading options that were given, as a JSON object.
    tenant, connector, details: Set by `tidemark pull`, and NULL for `land`.
    _tidemark_purged_at: When `tidemark prune` removed the rows of this load.
    format_version: The stored format. A table with a newer format is refused.
  TABLE__rejects has a row for each line that could not be read:
    _tidemark_load, _tidemark_line: Where the line was.
    line_text, reason: The line, and what is wrong with it. A byte that is not text is spelled like `\xff`.
  JSON:
    table, loads: The table, and the loads that were made before any refusal.

migrate:
  JSON:
    changes: What each changed setting `was`, and what it is `now`.
    cursor, batch: The new checkpoint, and the batch that records the migration.
    rows_filled, keys_corrected: The stored rows that were given a value, and the keys whose state changed.

plan:
  Actions:
    nothing: The stream is up to date.
    publish, build: It would take in new rows, or be built for the first time.
    change_columns: It would add, drop or retype columns, as `on_schema_change` allows.
    rename: It would carry out `renamed_from` or `renamed_columns`.
    hold: It would be held, or stay held.
    refresh: >
      It needs `--full-refresh`, because stored rows would keep the old logic or because the run would fail. In the
      second case, the exit code is 1.
    migrate, reset: Its key, cursor, version or mode has changed, so it needs that command first. The exit code is 1.
    fail, skip: It would fail for another reason, or it reads a model that would fail. The exit code is 1.
    unknown: >
      It reads a snapshot or Python model that is not built yet. Or it cannot be copied, or its SQL could write outside
      the sandbox, and then the exit code is 1.
  JSON, with ok and for each of streams:
    name, action, fails: The stream, its action, and whether the run would fail.
    verdict, detail, warnings: The same in words, and what the run would warn of.
    command: The command to run next.
    batch: The newest stored batch.
    columns: The columns that would be `added`, `removed` and `retyped`.

prove:
  Exit code: >
    It is 1 if a log's query has a row that does not follow from one row of its source, if a derived model does not
    compile, or with `--check` if the file is out of date. A query that is not proved is no failure.
  What it needs: >
    No stream or model need be built. Where a model says `select *` from a source or reads a snapshot, that table must
    exist when the query is first proved. A run checks each proof against the columns and types that it finds.
  Targets: >
    A proof holds on every target that compiles the model to the same SQL, whatever its schema. Where the SQL differs,
    run the command once for each target, and the file keeps them all.
  JSON:
    ok, outdated: Whether the exit code is 0, and the models for which the file was out of date.
    models: Each has its `name` and `inputs`, a `reason` if nothing is proved, and an `error` if it does not compile.
    inputs: >
      Each has its `name`, and an `on` that maps the model's columns to SQL over the input's. Where there is none, `on`
      is null and `reason` says why. An input is listed once for each of its scopes, as in a self-join.
    logs: Each has its `name`, the `problems` that fail the command, and `notes` on its filters.

prune:
  JSON:
    before, horizon: The time, and the last batch before it.
    floor: For a landed table, the first load that remains.
    removed: The number of rows removed from each table.

pull:
  A connector's declaration, under meta.tidemark:
    kind: Required. `folder`, `delta`, or `MODULE:CLASS` for a connector of your own.
    owner, tenant: Required. Who answers for the source, and whose data it is.
    scope: Required. A path, a pattern or a URL. A URL with a password or key in it is refused.
    authorization: "`env:NAME`, the environment variable with the credential. Its value is never stored or printed."
    sensitivity, licence: Any text. It is recorded with each load.
    retention: "`forever`, or a number of days, weeks, months or years. It is only recorded: `pull` deletes nothing."
    connector_version, schema_version: 1 by default. Change either to start a full enumeration.
    limits, options: See below.
    reading: >
      The reading options of `tidemark land`, which are `format`, `encoding`, `delimiter`, `quote`, `escape`,
      `header_line`, `footer_lines`, `columns`, `records`, `sheet`, `member`, `rename` (a mapping) and `allow_missing`.
      Only `rename` applies to an API's items.
  Under limits:
    attempts: The requests for one page. 5 by default.
    timeout_seconds: The time for one request. 60 by default.
    max_wait_seconds: The longest pause between attempts. A longer `Retry-After` ends the pull. 120 by default.
    max_page_mib, max_pages: The size of a page, and the pages in one round. 64 and 100,000 by default.
    max_file_mib: The size of a file. There is no limit by default.
    max_unpacked_mib: How large a packed file may become. The default is the same as for `tidemark land`.
  Under options, for a folder:
    settle_seconds: How long a file must have stayed unchanged. 5 by default.
    marker: With `.done`, `a.csv` is taken only once `a.csv.done` exists. Use it if a writer may pause for long.
  Under options, for a delta API:
    id: The property that identifies an item. `id` by default.
    partial: True by default. Set it to false if each item is sent whole, so that an absent property is NULL.
    headers: Headers to send with each request, such as `Prefer`.
    credential_header: "The header that carries the credential as it is. The default is `Authorization: Bearer`."
  Columns that are added to an API's items:
    _tidemark_tenant, _tidemark_id: The item's identity. A file's rows have the tenant too.
    _tidemark_removed: True for a removal, whose properties are NULL.
    _tidemark_sent: If items may be partial, the columns that the API sent, as a JSON list. `[]` if the item vanished.
  TABLE__failed has a row for each failed load: >
    Its columns include `source`, `tenant`, `file_name`, `sha256`, `state`, `error_class`, `error`, `attempts`, the
    times and the declaration.
  The state of a failed load:
    failed: The fault may pass by itself, so every pull tries again.
    rejected: >
      Somebody has to change something. A file is reported once and then skipped, until it is replaced or you give
      `--replay`. An API is tried again from the same token, and `--full` gets past a page that stays bad.
    landed: A later attempt made the load in `_tidemark_load`.
    superseded: The file was replaced or removed, the error changed, or nothing was left to land.
  The error_class of a failed load:
    throttled, unavailable: Failed. The answer was 429; or a 5xx, no answer, or a file that cannot be opened.
    expired, busy: Failed. The token expired in the new enumeration too; or other pulls kept moving the token.
    warehouse, connector: Failed. The warehouse refused a statement; or the connector raised an exception of its own.
    unauthorized, forbidden, refused: Rejected. The answer was 401, or there is no credential; 403; or another 4xx.
    malformed, foreign_link: Rejected. A page breaks the protocol; or it links to another scheme, host or port.
    unreadable, ambiguous, conflict: Rejected. A file is corrupt; can be read in two ways; or does not fit the table.
    over_limit, misconfigured: Rejected. A limit was reached; or the connector cannot work with its declaration.
  JSON, for each of sources:
    name, table, tenant: The source, its table, and whose data it is.
    ok, loads: Whether every load landed, and the loads.

reconcile:
  JSON, for each of streams:
    name, ok, against: The stream, whether it passed, and what it was compared with.
    state, explanation: The stream's state, as in `status`. It does not decide whether the stream passed.
    cursor, batch: The checkpoint and the batch as of which it was compared.
    keys: The number of keys that are live or missing.
    checked: The number of those keys that were compared. Keys that differ for a known reason are left out.
    unchecked_columns: The payload columns that the relation in `--against` lacks.
    missing, extra, different, duplicate: The numbers of keys that fail the check.
    lagging, set_aside, uncovered: The numbers of keys that differ for a known reason.
    not_covered: Why keys are `uncovered`.
    quarantined_rows: The number of rows in quarantine.
    samples: Some of the keys that differ.
    books: Where the stream's own table, journal and ledger disagree.
    error: Why nothing could be checked. The counts are then null.

replay:
  JSON:
    replayed, accepted, still_quarantined: The numbers of rows.
    from_quarantine: The number of rows that the source no longer had.
    batch: The new batch, or null if nothing was written.

report:
  JSON:
    output: The file that was written.
    streams: Each stream's `name`, and its `state` as `tidemark status` gives it, or `unreadable`.

resync:
  JSON, with --delete-gone:
    deletes, kept: The numbers of keys that were deleted, and that are gone but may only have been purged.
    batch: The new batch, or null if nothing was written.

run:
  JSON:
    run_id, ok: dbt's invocation id, and whether the run succeeded.
    streams: >
      Each stream's `name`, `state`, `reason`, `cursor_before`, `cursor`, `batch`, `result`, `message` and `error`.
    nodes, reconciliations: The results of dbt's nodes, and of `--reconcile`.
  Receipts: >
    `run` and `reconcile` append a row for each stream, test and reconciliation to the table `tidemark_receipts`, in the
    target's schema.
  Columns of a receipt:
    run_id, started_at, finished_at: The run.
    git_revision: The project's commit. It ends in `-dirty` if there were uncommitted changes.
    kind, name: "`stream`, `test` or `reconciliation`, and its name."
    status, message, failures: How it ended.
    cursor_before, cursor_after, batch: A stream's checkpoints, and its newest batch.
  An alert: >
    The body is a CloudEvent of type `tidemark.incident`, sent as `application/json`. Its `data` has `stream`, `state`,
    `incident`, `batch`, `reason`, `explanation`, `held_rows` and `cursor`. It also has a sentence in `text`, for chat
    tools. A webhook that refuses the event, as Google Chat does, is sent `text` alone. An alert is signed if
    `TIDEMARK_ALERT_SECRET` is set.

status:
  JSON:
    streams: The selected streams, with the fields below.
    failed_loads: The failed loads that are still open. With `--select`, only those that feed the selected streams.
  Fields of a stream:
    name, mode, is_built: The stream's name and mode, and whether its tables exist.
    state, error: >
      `ok`, `failing`, `held`, `waiting`, `incomplete`, `not_started`, or `error` with its message if the stream cannot
      be read. Figures that an error hides are null.
    explanation: Why the stream is in that state.
    reason, held_batch: Why the stream is held, and at which batch. A stream that is failing or in error may be held too.
    acknowledged: Whether somebody has answered a stream that is held, waiting or incomplete.
    audited_at, audit_is_off: When the whole source was last audited, and whether the setting `audit` is false.
    cursor, batch: The checkpoint, and the newest batch.
    checkpoint_moved_at, idle_seconds: When the checkpoint last moved, and how long ago that was.
    live_rows, quarantined_rows: The numbers of rows. Held rows and replayed rows do not count as quarantined.
    held_rows, lag_rows, pending_rows: The rows that are held, the source's rows that are unread, and their sum.
    source_position, source_error: The source's highest position, or why the source cannot be read.
    followers: The stream's snapshots, derived streams and derived models, each with `batch` and `batches_behind`.
    recomputed: Whether a derived stream's last batch was `whole` or `narrow`, and why.
    inputs, held_inputs: The streams that a derived stream follows, and all held streams upstream of it.
    subscribers: The stream's subscribers, with the fields below.
    downstream_error: Why the followers and subscribers cannot be read.
  Fields of a subscriber:
    name: The subscriber.
    state, error: "`ok`, `behind`, `lost`, or `failing` with the reason why its last delivery stopped."
    waiting_events, waiting_since, waiting_seconds: The events that are not delivered, and the oldest's time and age.
    dead_letters: The dead letters that are not superseded.
    delivered_events, delivered_at: How many events it has acknowledged, and when it last did.

test:
  Fields of a scenario:
    name, description: What the scenario shows. The description is optional.
    model: A stream, or any model or snapshot.
    runs: >
      A list of runs. Each builds the model, and everything between the model and its inputs. The scenario ends at the
      first run that fails.
    columns: "Optional types for an input, as in `source('shop', 'changes'): {seq: bigint, note: text}`."
  Fields of a run, which are optional and take effect in this order:
    replace: Overwrites the rows of each input that it names.
    given: Appends rows to each input that it names.
    decide: >
      Answers the hold that the previous run left, with `wait`, `accept`, `accept as change`, `partial` or `reject`. If
      several streams are held, write `{orders: accept}`.
    full_refresh: If true, builds as `--full-refresh` does.
    expect: Checks the result, with the fields below.
  Fields of expect:
    rows: The model's rows, or a stream's live rows. They are compared in any order, on the columns that you name.
    tombstones: A stream's deleted rows.
    quarantined: A stream's rows in quarantine, or their number. Held rows are left out.
    outcome, reason, cursor_to, rows_stale: >
      These or any other columns of the ledger's newest row. If the run finds nothing new and no hold is open, `outcome`
      is NULL and each count is 0.
    matches_source, books_balance: Whether the generic test of that name passes.
    current: A snapshot's rows whose `dbt_valid_to` is NULL.
    error: Words in the error with which the run must fail. Under a `ref()`, that model must be the one that fails.
  Rows: >
    Rows are a list, or `{seed: NAME}`. A column that is left out is NULL. A value is cast to its column's type as you
    typed it, so `007` stays text in a text column, and a value that would be rounded is refused. A time without a zone
    is UTC, and a list or mapping becomes JSON text. `{id: 1..100, value: A}` stands for a hundred rows. A scenario may
    have 100,000 rows.
  An input's columns: >
    An input has the columns that its code gives it, or else those of its table in the warehouse, or else the
    `data_type` entries of its YAML. If there are none, as in CI, the types are guessed from the rows.
  JSON:
    ok, passed, failed, errors: Whether all passed, and the counts. An error is a scenario that could not be played.
    scenarios: >
      Each has `name`, `model`, `file`, `line`, `seconds`, a `status` of `pass`, `fail` or `error`, and `problems` with
      `line`, `run`, `message` and `details`.
    note, reproduction: With `--shuffle`, how much was tried for a stream, and the YAML of a scenario that fails.

trace:
  What is listed: >
    Each revision comes with its position, version, verdict, batch, run and model version, whether it was accepted,
    quarantined or held. If the stream reads one landed table and selects `_tidemark_load`, the file and its digest are
    shown. If it also selects `_tidemark_line`, so are the line and its original values. Each snapshot and derived model
    downstream says whether it has caught up with this key. In the JSON, `omitted` counts the revisions that `--limit`
    left out.
