models:
  - name: customers
    description: Each customer's region.

  - name: payments
    description: Each payment, in paise.

  - name: regional_payments
    description: Payments with their customer's region. When a customer moves, only their payments are joined again.
    data_tests: [tidemark.matches_source]

  - name: regional_revenue
    description: Revenue by region. A run sums only the regions that a payment has entered or left.
    data_tests:
      - tidemark.matches_source
      - tidemark.control_totals:
          name: revenue_has_followed_the_customer_north
          arguments:
            rows: 2
            sums: {revenue_paise: 18500, "case when region = 'North' then revenue_paise end": 17500}

unit_tests:
  - name: a_payment_of_an_unknown_customer_is_kept
    model: regional_payments
    given:
      - input: ref('payments')
        rows: [{payment_id: P-9, customer_id: C-9, amount_paise: 100}]
      - input: ref('customers')
        rows: [{customer_id: C-1, region: North}]
    expect:
      rows: [{payment_id: P-9, region: Unknown}]

  - name: revenue_is_summed_by_region
    model: regional_revenue
    given:
      - input: ref('regional_payments')
        rows:
          - {region: North, amount_paise: 100}
          - {region: South, amount_paise: 200}
          - {region: South, amount_paise: 400}
    expect:
      rows:
        - {region: North, revenue_paise: 100}
        - {region: South, revenue_paise: 600}
