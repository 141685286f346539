# `tidemark test` plays each scenario in a scratch schema: it adds the given rows, runs the model, and checks.
scenarios:
  - name: a later change replaces the row
    model: customers
    runs:
      - given:
          ref('customer_changes'): [{seq: 1, customer_id: ada, plan: free}]
      - given:
          ref('customer_changes'): [{seq: 2, customer_id: ada, plan: team}]
        expect:
          rows: [{customer_id: ada, plan: team}]

  - name: a change that arrives late is not missed
    model: customers
    runs:
      - given:
          ref('customer_changes'): [{seq: 2, customer_id: ada, plan: free}]
      - given:
          ref('customer_changes'): [{seq: 1, customer_id: bob, plan: pro}]
        expect:
          rows: [{customer_id: ada, plan: free}, {customer_id: bob, plan: pro}]
