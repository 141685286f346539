# Changes of a stream's columns. An engine may refuse one kind alone, so each has a case. models.yml has the streams.
scenarios:
  - name: a column is added
    model: edited
    runs:
      - &first
        given:
          source('cases', 'edits'): [{select_list: value}]
          source('cases', 'changes'): [{seq: 1, id: A, version: 7, value: 1}]
      - replace:
          source('cases', 'edits'): [{select_list: "value, version"}]
        given: &second
          source('cases', 'changes'): [{seq: 2, id: B, version: 8, value: 2}]
        expect: {rows: [{id: A, value: 1}, {id: B, value: 2, version: 8}], books_balance: true}
      - full_refresh: true
        expect:
          rows: [{id: A, value: 1, version: 7}, {id: B, value: 2, version: 8}]
          books_balance: true
          matches_source: true

  - name: a column is removed and comes back with its values
    model: edited
    runs:
      - given:
          source('cases', 'edits'): [{select_list: "value, version"}]
          source('cases', 'changes'): [{seq: 1, id: A, version: 7, value: 1}]
      - replace:
          source('cases', 'edits'): [{select_list: version}]
        given: *second
        expect: {rows: [{id: A, version: 7}, {id: B, version: 8}], books_balance: true}
      - replace:
          source('cases', 'edits'): [{select_list: "value, version"}]
        expect: {rows: [{id: A, value: 1}, {id: B}], books_balance: true}

  - name: a column is widened
    model: edited
    runs:
      - *first
      - replace:
          source('cases', 'edits'): [{select_list: "(seq - 1) * 3000000000 + value as value"}]
        given: *second
        expect: {rows: [{id: A, value: 1}, {id: B, value: 3000000002}], books_balance: true, matches_source: true}

  - name: a column is given another type
    model: edited
    runs:
      - *first
      - replace:
          source('cases', 'edits'): [{select_list: "case value when 1 then '1' else 'many' end as value"}]
        given: *second
        expect: {rows: [{id: A, value: "1"}, {id: B, value: many}], books_balance: true, matches_source: true}
