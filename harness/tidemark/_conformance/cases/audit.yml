# Sources that change behind the checkpoint, and what the audit must make of it. models.yml has the streams.
scenarios:
  - name: a row behind the checkpoint is taken in
    model: log
    runs:
      - &first
        given:
          source('cases', 'changes'):
            - &a {seq: 1, id: A, version: 1, value: 1}
            - &c {seq: 3, id: C, version: 1, value: 3}
        expect: {state: ok}
      - given:
          source('cases', 'changes'): [{seq: 2, id: B, version: 1, value: 2}]
        expect: {rows: [{id: A}, {id: B}, {id: C}], rows_late: 1, cursor_to: 3, state: ok, books_balance: true}

  - name: a stored row that the source gives otherwise is reported until it is mended
    model: log
    runs:
      - *first
      - replace:
          source('cases', 'changes'): [{<<: *a, value: 9}, *c]
        expect: {rows: [{id: A, value: 1}, {id: C, value: 3}], state: incomplete}
      - full_refresh: true
        expect: {rows: [{id: A, value: 9}, {id: C, value: 3}], state: ok, books_balance: true}

  - name: positions that are used again are held
    model: keyed_by_text
    runs:
      - given:
          source('cases', 'texts'): [{seq: 1..3, id: 1..3, typed: old}]
      - replace:
          source('cases', 'texts'): [{seq: 1, id: 3, typed: new}]
        expect: {rows: [{id: 1..3, typed: old}], outcome: held, reason: rewound}

  - name: an extract that is completed is judged afresh
    model: partial_copies
    runs:
      - given:
          source('cases', 'partial_extracts'): [{extract_id: 1, id: 1..20, tenant: T, value: A}]
      - given:
          source('cases', 'partial_extracts'): [{extract_id: 1, id: 21, tenant: T, value: A}]
        expect: {rows: [{id: 1..21, value: A}], state: ok, books_balance: true}
