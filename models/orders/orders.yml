models:
  - name: order_lines
    description: Order lines by order and line number. A replay adds nothing.
    data_tests:
      - tidemark.matches_source
      - tidemark.books_balance
      - tidemark.matches_relation:
          name: order_lines_match_the_invoices
          arguments: {to: ref('stg_shop__invoiced_lines')}
      - tidemark.control_totals:
          name: order_lines_match_the_control_totals
          arguments:
            rows: 4
            distinct: {order_id: 2}
            sums: {quantity: 6, amount_paise: 28650}
      # Together these two show why a total is not enough.
      - tidemark.control_totals:
          name: offsetting_errors_pass_the_total
          arguments:
            sums: {amount_paise: "select sum(amount_paise) from {{ ref('misposted_lines') }}"}
      - tidemark.matches_relation:
          name: offsetting_errors_fail_the_keyed_check
          arguments: {to: ref('misposted_lines')}
          config: {warn_if: "<> 2", error_if: "<> 2"}
    columns:
      - name: order_id
        description: With `line_no`, the key.
      - name: line_no
        description: The line's number within its order.
      - name: quantity
        description: Units ordered.
      - name: unit_paise
        description: The price of one unit, in paise.
      - name: amount_paise
        description: The price of the line, in paise.

  - name: order_totals
    description: Totals by order. A run recomputes only the orders that a change has touched.
    columns:
      - name: order_id
        description: The order.
        data_tests: [unique]
      - name: line_count
        description: The number of its lines.
      - name: amount_paise
        description: Their sum, in paise.

  - name: misposted_lines
    description: The invoiced lines with 100 paise too many on one and 100 too few on another, so the total is right.
