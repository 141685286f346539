# `tidemark test` plays each scenario in a scratch schema: it adds the given rows, runs the model, and checks.
scenarios:
  - name: the newest version wins, whenever it arrives
    model: customers
    runs:
      - given:
          ref('customer_changes'): [{seq: 1, customer_id: ada, version: 2, plan: team}]
      - given:
          ref('customer_changes'): [{seq: 2, customer_id: ada, version: 1, plan: free}]
        expect:
          rows: [{customer_id: ada, plan: team}]
          rows_stale: 1

  - name: a late update cannot undo a delete
    model: customers
    runs:
      - given:
          ref('customer_changes'): [{seq: 1, customer_id: bob, version: 2, deleted: true}]
      - given:
          ref('customer_changes'): [{seq: 2, customer_id: bob, version: 1, plan: pro}]
        expect: {rows: []}
