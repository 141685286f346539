scenarios:
  - name: revenue follows a customer who arrives late and then moves
    model: regional_revenue
    runs:
      - given:
          source('shop', 'payment_changes'): [{event_id: 1, payment_ref: P-1, customer_ref: C-1, amount: 12.50}]
        expect: {rows: [{region: Unknown, revenue_paise: 1250}]}
      - given:
          source('shop', 'customer_changes'): [{event_id: 1, customer_ref: C-1, region: South}]
        expect: {rows: [{region: South, revenue_paise: 1250}]}
      - given:
          source('shop', 'customer_changes'): [{event_id: 2, customer_ref: C-1, region: North}]
        expect: {rows: [{region: North, revenue_paise: 1250}], matches_source: true}
