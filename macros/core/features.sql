{#
    The one list of features. The rest of the core knows them only by what they declare:
      settings          see store/settings.sql. A setting's own `steps` run only for a stream that sets it
      tables            see store/tables.sql
      outcomes, ledger_columns       see store/ledger.sql
      state             by name, SQL for an aggregate of the ledger that the stream's state is to have
      problems          by name, patterns for the problems that it finds in a row, which a replay looks for again
      holds             by the reason of a batch's `doubt`: `decisions(stream)`, the `effects` of those that publish,
                        and `accept(stream, state, batch, signature)`, which returns the writes
      steps             by point, a macro. The steps of one point run in the order of this list

    Each step takes the stream first. One that is marked > returns its last argument, changed or not.
    In a run. That of a settled stream skips before_writing and before_fitting:
    > locate()                              the stream with the tables to read, if those lie elsewhere
      watches()                             tables that its steps need to know of, for the stream's `listed`
      before_writing()                      under the lock, also in an operation
      before_run()                          before the model's hooks
    > before_fitting(query, stored)         before the tables are fitted to the query's columns
    > bind()                                the stream's record, once it has its columns
      before_reading(is_rebuilt)            returns any ledger rows that it wrote
      find_loss(state)                      words for what the source discarded before it was read
    > before_judging(state, rules, batch), after_judging(state, rules, batch)
      after_run()
    > before_result(sql, run)               what operations/run.sql has returned
    In the queries of a step:
      is_implied(alias, batch)              a condition: the row has no key and deletes many, or is a tombstone that
                                            one left. With a batch, only if that stands once the batch is published
      leaves_no_entry(state, alias)         a condition: the journal need not have the row, though it has been read
      lacks_value(alias)                    a condition: the row takes a value from an earlier one
    > fill_entries(group, carried, keep_unfilled, entries), fill_extract(state, batch, rows)       with those put in
    In operations and readers:
      awaits_run(stored)                    words for what only a run can do, before the stream is opened
      needs_history(batch, need)            fails if the journal no longer reaches back to the batch
      rows_outside_journal(state, batch)    a query for rows that the batch published, and the feature keeps
      withdraw_batch(state, published)      takes the place of the usual withdrawal in a retraction
    > after_withdrawing(state, batch)       in a rebuild
      before_reset(stored)
      is_borrowed_snapshot(node)            whether that snapshot's table is another environment's
    > expected_rows(state, is_discarded, rows), differences(rows, columns, comparison)       in a reconciliation
    > status(downstream, report), status_lines(report, lines)
#}
{% macro _features() %}
    {{ return({
        'clones': tidemark._clones(),
        'renames': tidemark._renames(),
        'partitions': tidemark._partitions(),
        'erasure': tidemark._erasure(),
        'unsent': tidemark._unsent(),
        'truncates': tidemark._truncates(),
        'pruning': tidemark._pruning(),
        'landing': tidemark._landing(),
        'migrate': tidemark._migration(),
        'outbox': tidemark._subscriptions(),
        'disposable': tidemark._disposable() if tidemark._is_disposable() else {},
    }) }}
{% endmacro %}
