# Bitemporal snapshots. models.yml has them, and their streams.
scenarios:
  - name: a snapshot keeps every change and every earlier belief
    model: timed_history
    runs:
      - given:
          source('cases', 'timed_changes'):
            - {updated_at: 2026-03-01, id: A, value: 10}
            - {updated_at: 2026-03-01, id: B, value: 50}
        expect: {current: [{id: A, value: 10}, {id: B, value: 50}]}
      - given:
          source('cases', 'timed_changes'):
            - {updated_at: 2026-03-02, id: A, value: 20}
            - {updated_at: 2026-03-03, id: A, value: 30}
        expect: &all
          current:
            - {id: A, value: 10, _tidemark_valid_to: 2026-03-02}
            - {id: A, value: 20, _tidemark_valid_to: 2026-03-03}
            - {id: A, value: 30}
            - {id: B, value: 50}
          rows: [{id: A, value: 10}, {id: A, value: 10}, {id: A, value: 20}, {id: A, value: 30}, {id: B, value: 50}]
      - expect: *all

  - name: a snapshot takes a new column
    model: edited_history
    runs:
      - given:
          source('cases', 'edits'): [{select_list: value}]
          source('cases', 'changes'): [{seq: 1, id: A, version: 7, value: 1}]
      - replace:
          source('cases', 'edits'): [{select_list: "value, version"}]
        given:
          source('cases', 'changes'): [{seq: 2, id: B, version: 8, value: 2}]
        expect: {current: [{id: A, value: 1}, {id: B, value: 2, version: 8}]}
