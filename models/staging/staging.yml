# Views that rename and convert, a row for a row. A stream's window reaches through them to the source.
models:
  - name: stg_sensors__changes
    description: A row for each change to a reading, repeats included.
    columns:
      - name: seq
        description: The position in the log.
        data_tests: [unique, not_null]

  - name: stg_sensors__bounds
    description: The log's bounds. It can replay from `retained_from`, and is complete to `complete_to`.

  - name: stg_shop__order_line_changes
    description: A row for each change to an order line, repeats included. Money is in whole paise.
    columns:
      - name: seq
        description: The position in the log.
        data_tests: [unique, not_null]

  - name: stg_shop__customer_changes
    description: A row for each change to a customer.

  - name: stg_shop__payment_changes
    description: A row for each change to a payment, in paise.

  - name: stg_shop__invoiced_lines
    description: The lines that were invoiced, which `order_lines` is checked against. Money is in whole paise.

  - name: stg_county__zoning
    description: >
      A row for each parcel in each extract. `effective_on` is still text: `parcels` casts it, so that a bad date
      goes to its quarantine.

  - name: stg_county__nights
    description: The manifest, with a row for each extract that is complete.
    columns:
      - name: night
        description: The extract's number.
        data_tests: [unique, not_null]
