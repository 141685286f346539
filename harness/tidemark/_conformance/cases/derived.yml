# Derived streams and models, and the tables that they must give. models.yml has them.
scenarios:
  - name: a join that is recomputed whole follows both inputs
    model: regional_orders
    runs: &join
      - given:
          source('cases', 'customer_changes'): [{seq: 1, customer_id: C1, region: North}]
          source('cases', 'order_changes'): &orders
            - {seq: 1, order_id: 1, customer_id: C1, amount: 10}
            - {seq: 2, order_id: 2, customer_id: C2, amount: 20}
            - {seq: 3, order_id: 3, customer_id: null, amount: 30}
            - {seq: 4, order_id: 4, customer_id: C1, amount: 40}
        expect: {rows: [{order_id: 1, region: North}, {order_id: 2}, {order_id: 3}, {order_id: 4, region: North}]}
      - given:
          source('cases', 'customer_changes'): [{seq: 2, customer_id: C2, region: South}]
          source('cases', 'order_changes'): [{seq: 5, order_id: 4, deleted: true}]
        expect:
          rows: [{order_id: 1, region: North}, {order_id: 2, region: South}, {order_id: 3}]
          tombstones: [{order_id: 4}]
          rows_applied: 2
          books_balance: true
          matches_source: true
      - expect: {outcome: null}

  - name: a join that is recomputed narrowly follows both inputs
    model: narrow_orders
    runs: *join

  - name: changed groups are recomputed and an empty group goes
    model: customer_totals
    runs:
      - given:
          source('cases', 'order_changes'): *orders
        expect: {rows: [{customer_id: C1, total: 50}, {customer_id: C2, total: 20}, {customer_id: null, total: 30}]}
      - given:
          source('cases', 'order_changes'): [{seq: 5, order_id: 2, customer_id: null, amount: 25}]
        expect: {rows: [{customer_id: C1, total: 50}, {customer_id: null, total: 55}]}
