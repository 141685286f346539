# Each name starts with the status that the scenario must get.
scenarios:
  - name: pass, through a view, with a snapshot and a derived stream
    model: totals
    runs:
      - given:
          source('shop', 'changes'):
            - {seq: 1, id: 7, amount: 1.5, note: "it's {{ 1 }} \\ 100% -- é", seen: 2026-03-04 09:00:00+02:00}
            - {seq: 2, id: 8, amount: -1}
        expect:
          rows: [{note: "it's {{ 1 }} \\ 100% -- é", total: 1.500}]
          ref('orders'):
            rows: [{ID: 7, seen: 2026-03-04 07:00:00}]
            quarantined: [{id: 8}]
      - given:
          source('shop', 'changes'): {seed: more_changes}
        expect:
          rows: [{note: seeded, total: 4}]
          ref('history'): {current: [{amount: 1.5}, {amount: 4}]}
      - replace:
          source('shop', 'changes'): [{seq: 1..3, id: 7, amount: 2, note: mended}]
        full_refresh: true
        expect: {rows: [{note: mended, total: 2}]}

  - name: pass, with rows given to a stream
    model: totals
    runs:
      - given:
          ref('orders'): [{seq: 1..2, id: 1..2, amount: 2, note: a}]
        expect: {rows: [{note: a, total: 4}]}

  - name: pass, deciding on a hold of a source that is not in the warehouse
    model: prices
    runs:
      - given:
          source('shop', 'prices'): [{id: 1..100, price: 0.25}]
      - replace:
          source('shop', 'prices'): [{id: 1, price: 0.25}]
        expect: {outcome: held, reason: truncated}
      - decide: accept
        expect: {rows: [{id: 1, price: 0.25}]}

  - name: pass, on an error that it expects
    model: misspelled
    runs:
      - expect: {error: "cursor is 'sq'"}

  - name: fail, by key <&>
    model: orders
    runs:
      - given:
          source('shop', 'changes'): [{seq: 1, id: 1, amount: 1, note: "\e[2J"}, {seq: 2, id: 2, amount: 2}]
        expect:
          rows: [{id: 1, amount: 5, note: x}, {id: 3, amount: 3}]
          rows_applied: 3

  - name: fail, on a row too few
    model: orders
    runs:
      - given:
          source('shop', 'changes'): [{seq: 1..2, id: 1..2, amount: 1}]
        expect: {rows: [{amount: 1}], error: anything}

  - name: fail, on the counts of an earlier run
    model: orders
    runs:
      - given:
          source('shop', 'changes'): [{seq: 5, id: 1, amount: 1}]
      - expect: {outcome: published, rows_applied: 1, cursor_to: 5}

  - name: fail, on the error of another model
    model: misspelled
    runs:
      - expect:
          ref('staged'): {error: "cursor is 'sq'"}

  - name: error, on a time that its column would round
    model: orders
    runs:
      - given:
          source('shop', 'changes'): [{seq: 1, id: 1, amount: 1, seen: 2026-03-04 09:00:00}]
        expect: {rows: [{seen: 2026-03-04 09:00:00.0000001}]}

  - name: error, on a column that the model does not return
    model: orders
    runs:
      - given: {}
        expect: {rows: [{amont: 1}]}

  - name: error, on a value that does not fit
    model: orders
    runs:
      - given:
          source('shop', 'changes'): [{seq: one}]
        expect: {rows: []}

  - name: error, on reading a real table by name
    model: reads_by_name
    runs: [{expect: {rows: []}}]

  - name: error, on writing to a real table
    model: writes_by_name
    runs: [{expect: {rows: []}}]
