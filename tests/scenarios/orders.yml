scenarios:
  - name: a replay adds nothing, and a line without units is set aside
    model: order_totals
    runs:
      - given:
          source('shop', 'order_line_changes'): {seed: order_line_changes}
        expect:
          rows: &totals [{order_id: O-1042, amount_paise: 17100}, {order_id: O-1043, amount_paise: 11550}]
      - given:
          source('shop', 'order_line_changes'):
            - {event_id: 7, order_ref: O-1042, line: 1, revision: 1, qty: 2, unit_price: 75.50}
            - {event_id: 8, order_ref: O-1042, line: 3, revision: 1, qty: 0, unit_price: 9.00}
        expect:
          rows: *totals
          ref('order_lines'): {rows_duplicate: 1, quarantined: [{order_id: O-1042, line_no: 3}]}
