# An erasure looks into every schema, so this part has one case, beside which no other schema comes or goes.
scenarios:
  - name: an erased key leaves the stream and all below it and stays out
    model: customers
    runs:
      - given:
          source('cases', 'order_changes'):
            - {seq: 1, order_id: 1, customer_id: C1, amount: 10}
            - {seq: 2, order_id: 2, customer_id: C2, amount: 20}
          source('cases', 'customer_changes'):
            - {seq: 1, customer_id: C1, region: North}
            - {seq: 2, customer_id: C1, region: ""}
            - {seq: 3, customer_id: C1, region: East}
            - {seq: 4, customer_id: C2, region: South}
        expect: {quarantined: 1}
      - erase: {customers: C1}
        expect: &gone
          rows: [{customer_id: C2}]
          tombstones: []
          quarantined: 0
          books_balance: true
          ref('customers_history'): {rows: [{customer_id: C2}]}
          ref('regional_orders'): {rows: [{order_id: 1}, {order_id: 2, region: South}], books_balance: true}
      - given:
          source('cases', 'customer_changes'): [{seq: 5, customer_id: C1, region: West}]
        expect: {<<: *gone, rows_erased: 1}
