# Seeds fill these tables. dbt does not know that, so each staging model names its seed in a `depends_on` comment, and
# one `dbt build` loads the seed first. Over tables that a loader fills, leave that comment out.
sources:
  - name: sensors
    description: The change log of a store of sensor readings.
    schema: "{{ target.schema }}"
    tables:
      - name: changes
        identifier: sensor_changes
        description: >
          After two readings come an update, a delete, a new reading, a late one from the day before, a replay, and
          a version from before the delete.
      - name: bounds
        identifier: sensor_bounds
        description: One row, with the oldest position that the log keeps and the newest up to which it is complete.

  - name: shop
    description: A shop's order and invoicing systems. Money is in rupees.
    schema: "{{ target.schema }}"
    tables:
      - name: order_line_changes
        description: Four order lines, the first two of them delivered again.
      - name: invoiced_lines
        description: The same lines as the invoicing system has them.
      - name: customer_changes
        description: Two customers, and then one of them moves.
      - name: payment_changes
        description: Four payments, the last from a customer who is not on record.

  - name: county
    description: An invented county, which publishes its whole zoning table each night.
    schema: "{{ target.schema }}"
    tables:
      - name: zoning
        identifier: county_zoning
        description: >
          Five nightly extracts. The fourth is a restored backup of the first. The fifth corrects parcel P-07, back to
          9 March. Dates are text, with the month first.
      - name: nights
        identifier: county_nights
        description: A row for each extract that was downloaded whole.
