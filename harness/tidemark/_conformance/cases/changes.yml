# Change logs, and the tables that they must give. models.yml has the streams.
scenarios:
  - name: batch stops at the declared bound
    model: bounded
    runs:
      - replace:
          source('cases', 'bounds'): [{retained_from: null, complete_to: 10}]
        given:
          source('cases', 'changes'):
            - {seq: 9, id: R1, version: 1, deleted: false, value: 20}
            - {seq: 10, id: R2, version: 1, deleted: false, value: 30}
        expect: {cursor_to: 10}
      - replace:
          source('cases', 'bounds'): [{retained_from: null, complete_to: 12}]
        given:
          source('cases', 'changes'):
            - {seq: 11, id: R1, version: 2, deleted: false, value: 22}
            - {seq: 12, id: R2, version: 2, deleted: true, value: null}
            - {seq: 13, id: R3, version: 1, deleted: false, value: 18}
        expect: {rows: [{id: R1, value: 22}], tombstones: [{id: R2}], cursor_to: 12}
      - replace:
          source('cases', 'bounds'): [{retained_from: null, complete_to: 13}]
        expect:
          rows: [{id: R1, value: 22}, {id: R3, value: 18}]
          cursor_to: 13
          books_balance: true
          matches_source: true

  - name: stale rows lose but move the cursor
    model: log
    runs:
      - given:
          source('cases', 'changes'): [{seq: 1, id: R1, version: 1, deleted: false, value: 20}]
      - given:
          source('cases', 'changes'): [{seq: 2, id: R1, version: 0, deleted: false, value: 99}]
        expect:
          rows: [{id: R1, value: 20}]
          cursor_to: 2
          outcome: published
          rows_read: 1
          rows_applied: 0
          rows_stale: 1
          books_balance: true
          matches_source: true

  - name: redelivery changes nothing
    model: log
    runs:
      - given:
          source('cases', 'changes'): [{seq: 1, id: R1, version: 1, deleted: false, value: 20}]
      - given:
          source('cases', 'changes'): [{seq: 2, id: R1, version: 1, deleted: false, value: 20}]
        expect:
          rows: [{id: R1, value: 20}]
          cursor_to: 2
          rows_duplicate: 1
          quarantined: 0
          books_balance: true
          matches_source: true

  - name: empty or older source keeps the cursor
    model: log
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 41, id: P1, version: 1, deleted: false, value: 1}
            - {seq: 42, id: P2, version: 1, deleted: false, value: 2}
        expect: {cursor_to: 42}
      - replace:
          source('cases', 'changes'): []
        expect: {rows: [{id: P1, value: 1}, {id: P2, value: 2}], cursor_to: 42}
      - given:
          source('cases', 'changes'): [{seq: 41, id: P1, version: 1, deleted: false, value: 1}]
        expect: {rows: [{id: P1, value: 1}, {id: P2, value: 2}], cursor_to: 42, books_balance: true}

  - name: empty first run then position zero
    model: log
    runs:
      - expect: {rows: [], cursor_to: null}
      - given:
          source('cases', 'changes'):
            - {seq: 0, id: P1, version: 1, deleted: false, value: 1}
            - {seq: 1, id: P2, version: 1, deleted: false, value: 2}
        expect:
          rows: [{id: P1, value: 1}, {id: P2, value: 2}]
          cursor_to: 1
          books_balance: true
          matches_source: true

  - name: first build is guarded too
    model: log
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 1, id: P1, version: 2, deleted: false, value: 7}
            - {seq: 2, id: P1, version: 1, deleted: false, value: 2}
            - {seq: 3, id: P1, version: 2, deleted: false, value: 7}
        expect: {rows: [{id: P1, value: 7}], cursor_to: 3, books_balance: true, matches_source: true}

  - name: tombstone blocks an older update
    model: log
    runs:
      - given:
          source('cases', 'changes'): [{seq: 1, id: P1, version: 2, deleted: false, value: 5}]
      - given:
          source('cases', 'changes'):
            - {seq: 2, id: P1, version: 9, deleted: true, value: null}
            - {seq: 3, id: P2, version: 4, deleted: true, value: null}
        expect: {rows: [], tombstones: [{id: P1}, {id: P2}]}
      - given:
          source('cases', 'changes'):
            - {seq: 4, id: P1, version: 3, deleted: false, value: 6}
            - {seq: 5, id: P2, version: 1, deleted: false, value: 1}
        expect: {rows: [], rows_stale: 2}
      - given:
          source('cases', 'changes'): [{seq: 6, id: P1, version: 10, deleted: false, value: 8}]
        expect: {rows: [{id: P1, value: 8}], tombstones: [{id: P2}], books_balance: true, matches_source: true}

  - name: old delete loses
    model: log
    runs:
      - given:
          source('cases', 'changes'): [{seq: 1, id: P1, version: 8, deleted: false, value: 3}]
      - given:
          source('cases', 'changes'): [{seq: 2, id: P1, version: 5, deleted: true, value: null}]
        expect: {rows: [{id: P1, value: 3}], cursor_to: 2, books_balance: true, matches_source: true}

  - name: null is a value
    model: log
    runs:
      - given:
          source('cases', 'changes'): [{seq: 1, id: P1, version: 1, deleted: false, value: 3}]
      - given:
          source('cases', 'changes'): [{seq: 2, id: P1, version: 2, deleted: null, value: null}]
        expect: {rows: [{id: P1, value: null}], tombstones: [], books_balance: true, matches_source: true}

  - name: conflict across batches
    model: log
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 1, id: P1, version: 1, deleted: false, value: 5}
            - {seq: 2, id: P1, version: 2, deleted: false, value: 6}
      - given:
          source('cases', 'changes'):
            - {seq: 3, id: P1, version: 2, deleted: false, value: 66}
            - {seq: 4, id: P1, version: 1, deleted: false, value: null}
            - {seq: 5, id: P2, version: 1, deleted: false, value: 1}
        expect:
          rows: [{id: P1, value: 6}, {id: P2, value: 1}]
          cursor_to: 5
          rows_read: 3
          rows_applied: 1
          rows_quarantined: 2
          quarantined: 2
          books_balance: true
          matches_source: true

  - name: conflict in one batch
    model: log
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 1, id: P1, version: 1, deleted: false, value: 5}
            - {seq: 2, id: P1, version: 1, deleted: false, value: 6}
            - {seq: 3, id: P2, version: 1, deleted: false, value: 1}
            - {seq: 3, id: P2, version: 1, deleted: false, value: 2}
        expect: {rows: [{id: P1, value: 5}], cursor_to: 3, quarantined: 3, books_balance: true, matches_source: true}

  - name: invalid rows do not block good ones
    model: checked
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 1, id: null, version: 1, deleted: false, value: 1}
            - {seq: 2, id: P1, version: null, deleted: false, value: 1}
            - {seq: 3, id: P2, version: 1, deleted: false, value: -4}
            - {seq: 4, id: P3, version: 1, deleted: false, value: null}
            - {seq: 5, id: P4, version: 1, deleted: false, value: 4}
        expect:
          rows: [{id: P3, value: null}, {id: P4, value: 4}]
          cursor_to: 5
          quarantined: 3
          books_balance: true
          matches_source: true

  - name: key parts never run together
    model: two_part_key
    runs:
      - given:
          source('cases', 'two_part_key_changes'):
            - {seq: 1, rack: R4, slot: "56", value: 1}
            - {seq: 2, rack: "a|b", slot: c, value: 2}
      - given:
          source('cases', 'two_part_key_changes'):
            - {seq: 3, rack: R45, slot: "6", value: 3}
            - {seq: 4, rack: a, slot: "b|c", value: 4}
        expect:
          rows:
            - {rack: R4, slot: "56", value: 1}
            - {rack: R45, slot: "6", value: 3}
            - {rack: a, slot: "b|c", value: 4}
            - {rack: "a|b", slot: c, value: 2}
          books_balance: true
          matches_source: true

  - name: composite cursor
    model: two_part_cursor
    runs:
      - given:
          source('cases', 'two_part_cursor_changes'):
            - {file: 9, pos: 700, id: P1, value: 1}
            - {file: 9, pos: 900, id: P1, value: 2}
        expect: {rows: [{id: P1, value: 2}]}
      - given:
          source('cases', 'two_part_cursor_changes'):
            - {file: 9, pos: 1000, id: P2, value: 1}
            - {file: 10, pos: 4, id: P1, value: 3}
        expect:
          rows: [{id: P1, value: 3}, {id: P2, value: 1}]
          rows_read: 2
          books_balance: true
          matches_source: true

  - name: wide positions stay exact
    model: wide_cursor
    runs:
      - given:
          source('cases', 'wide_cursor_changes'): [{seq: "20260101000000000000000000001", id: P1, value: 1}]
        expect: {cursor_to: 20260101000000000000000000001}
      - given:
          source('cases', 'wide_cursor_changes'): [{seq: "20260101000000000000000000002", id: P1, value: 2}]
        expect: {rows: [{id: P1, value: 2}], rows_read: 1, books_balance: true, matches_source: true}

  - name: timestamp ties and late commits
    model: timed
    runs:
      - given:
          source('cases', 'timed_changes'): [{updated_at: "2026-03-04 09:00:07.000001", id: P2, value: 2}]
      - given:
          source('cases', 'timed_changes'):
            - {updated_at: "2026-03-04 09:00:07.000001", id: P0, value: 0}
            - {updated_at: "2026-03-04 09:00:05", id: P1, value: 1}
        expect:
          rows: [{id: P0, value: 0}, {id: P1, value: 1}, {id: P2, value: 2}]
          quarantined: 0
          books_balance: true
          matches_source: true

  - name: future timestamp does not carry the cursor away
    model: timed_without_overlap
    runs:
      - given:
          source('cases', 'timed_without_overlap_changes'):
            - {updated_at: "2026-03-04 09:00:00", id: P1, value: 1}
            - {updated_at: "2199-01-01 00:00:00", id: P9, value: 9}
        expect: {rows: [{id: P1, value: 1}]}
      - given:
          source('cases', 'timed_without_overlap_changes'): [{updated_at: "2026-03-04 10:00:00", id: P2, value: 2}]
        expect: {rows: [{id: P1, value: 1}, {id: P2, value: 2}], books_balance: true, matches_source: true}

  - name: batch size never splits a position
    model: small_batches
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 1, id: P1, version: 1, deleted: false, value: 1}
            - {seq: 2, id: P2, version: 1, deleted: false, value: 2}
            - {seq: 2, id: P3, version: 1, deleted: false, value: 3}
            - {seq: 2, id: P4, version: 1, deleted: false, value: 4}
            - {seq: 3, id: P5, version: 1, deleted: false, value: 5}
        expect:
          rows: [{id: P1, value: 1}, {id: P2, value: 2}, {id: P3, value: 3}, {id: P4, value: 4}, {id: P5, value: 5}]
          cursor_to: 3
          books_balance: true
          matches_source: true

  - name: discarded history is held
    model: log
    runs:
      - given:
          source('cases', 'changes'): [{seq: 100, id: P1, version: 1, deleted: false, value: 1}]
      - replace:
          source('cases', 'changes'): [{seq: 150, id: P1, version: 7, deleted: false, value: 7}]
        expect:
          rows: [{id: P1, value: 1}]
          cursor_to: 100
          outcome: held
          reason: gap
          books_balance: true
          matches_source: true

  - name: sparse positions are not a gap
    model: bounded
    runs:
      - replace:
          source('cases', 'bounds'): [{retained_from: 1, complete_to: null}]
        given:
          source('cases', 'changes'): [{seq: 100, id: P1, version: 1, deleted: false, value: 1}]
      - replace:
          source('cases', 'changes'): [{seq: 150, id: P1, version: 2, deleted: false, value: 2}]
          source('cases', 'bounds'): [{retained_from: 101, complete_to: null}]
        expect: {rows: [{id: P1, value: 2}], cursor_to: 150, books_balance: true, matches_source: true}

  - name: contiguous stream waits at a hole
    model: contiguous
    runs:
      - given:
          source('cases', 'changes'): [{seq: 100, id: X, version: 1, deleted: false, value: 5}]
      - given:
          source('cases', 'changes'):
            - {seq: 101, id: X, version: 2, deleted: false, value: 3}
            - {seq: 103, id: "Y", version: 1, deleted: false, value: 1}
        expect: {rows: [{id: X, value: 3}], cursor_to: 101}
      - given:
          source('cases', 'changes'): [{seq: 102, id: X, version: 3, deleted: true, value: null}]
        expect: {rows: [{id: "Y", value: 1}], cursor_to: 103, books_balance: true, matches_source: true}

  - name: stale rows are held where a key arrives in order
    model: in_order
    runs:
      - given:
          source('cases', 'changes'):
            - {seq: 1, id: R1, version: 5, deleted: false, value: 50}
            - {seq: 2, id: R1, version: 6, deleted: false, value: 60}
      - given:
          source('cases', 'changes'): [{seq: 3, id: R1, version: 5, deleted: false, value: 50}]
        expect: {outcome: unchanged}
      - given:
          source('cases', 'changes'):
            - {seq: 4, id: R1, version: 1, deleted: false, value: 10}
            - {seq: 5, id: R2, version: 1, deleted: false, value: 10}
        expect: {rows: [{id: R1, value: 60}], outcome: held, reason: stale, books_balance: true, matches_source: true}

  - name: not sent is not null
    model: unsent
    runs:
      - given:
          source('cases', 'unsent_changes'): [{seq: 1, id: P1, value: long text}, {seq: 2, id: P1, value: __not_sent}]
        expect: {rows: [{id: P1, value: long text}]}
      - given:
          source('cases', 'unsent_changes'): [{seq: 3, id: P1, value: __not_sent}, {seq: 4, id: P2, value: __not_sent}]
        expect: {rows: [{id: P1, value: long text}], quarantined: 1}
      - given:
          source('cases', 'unsent_changes'): [{seq: 5, id: P1, value: null}]
        expect: {rows: [{id: P1, value: null}], books_balance: true, matches_source: true}

  - name: not sent never comes from across a tombstone
    model: unsent_with_deletes
    runs:
      - given:
          source('cases', 'unsent_with_deletes_changes'):
            - {seq: 1, id: P1, deleted: false, value: alice}
            - {seq: 2, id: P1, deleted: true, value: alice}
            - {seq: 3, id: P1, deleted: false, value: __not_sent}
            - {seq: 4, id: P2, deleted: false, value: bob}
            - {seq: 5, id: P2, deleted: true, value: null}
        expect: {rows: [], quarantined: 1}
      - given:
          source('cases', 'unsent_with_deletes_changes'):
            - {seq: 6, id: P2, deleted: false, value: __not_sent}
            - {seq: 7, id: P1, deleted: false, value: __not_sent}
        expect: {rows: [], quarantined: 3}
      - given:
          source('cases', 'unsent_with_deletes_changes'):
            - {seq: 8, id: P1, deleted: false, value: carol}
            - {seq: 9, id: P1, deleted: false, value: __not_sent}
        expect: {rows: [{id: P1, value: carol}], books_balance: true, matches_source: true}

  - name: not sent never comes from across quarantine
    model: unsent_with_checks
    runs:
      - given:
          source('cases', 'unsent_with_checks_changes'):
            - {seq: 1, id: P1, value: old, amount: 1}
            - {seq: 2, id: P1, value: new, amount: -1}
            - {seq: 3, id: P1, value: __not_sent, amount: 3}
            - {seq: 4, id: P2, value: old, amount: 1}
            - {seq: 5, id: P2, value: new, amount: -1}
        expect: {rows: [{id: P1, value: old}, {id: P2, value: old}], quarantined: 3}
      - given:
          source('cases', 'unsent_with_checks_changes'): [{seq: 6, id: P2, value: __not_sent, amount: 3}]
        expect: {rows: [{id: P1, value: old}, {id: P2, value: old}], quarantined: 4}
      - given:
          source('cases', 'unsent_with_checks_changes'):
            - {seq: 7, id: P2, value: new, amount: 4}
            - {seq: 8, id: P2, value: __not_sent, amount: 5}
        expect: {rows: [{id: P1, value: old}, {id: P2, value: new}], books_balance: true, matches_source: true}

  - name: not sent never skips a partly sent version
    model: unsent_in_two_columns
    runs:
      - given:
          source('cases', 'unsent_in_two_columns_changes'):
            - {seq: 1, id: P1, version: 2, value: new, note: __not_sent}
            - {seq: 2, id: P1, version: 1, value: old, note: a}
            - {seq: 3, id: P1, version: 3, value: __not_sent, note: b}
        expect: {rows: [{id: P1, value: old}], quarantined: 2, books_balance: true, matches_source: true}

  - name: not sent follows version order
    model: unsent_with_versions
    runs:
      - given:
          source('cases', 'unsent_with_versions_changes'):
            - {seq: 1, id: P1, version: 1, value: first}
            - {seq: 2, id: P1, version: 3, value: __not_sent}
        expect: {rows: [{id: P1, value: first}]}
      - given:
          source('cases', 'unsent_with_versions_changes'): [{seq: 3, id: P1, version: 2, value: second}]
        expect: {rows: [{id: P1, value: second}], books_balance: true, matches_source: true}
