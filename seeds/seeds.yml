# These stand in for the tables that a loader would fill. The models read them as sources, which describe them.
seeds:
  - name: sensor_changes
    config:
      column_types: {log_position: bigint, taken_at: timestamp, reading: integer}

  - name: sensor_bounds
    config:
      column_types: {oldest_position: bigint, flushed_position: bigint}

  - name: order_line_changes
    config:
      column_types: {event_id: bigint, unit_price: "decimal(12, 2)"}

  - name: invoiced_lines
    config:
      column_types: {amount: "decimal(12, 2)"}

  - name: payment_changes
    config:
      column_types: {amount: "decimal(12, 2)"}

  - name: county_zoning
    config:
      column_types: {published_at: timestamp, eff_date: varchar}

  - name: county_nights
    config:
      column_types: {downloaded_at: timestamp}
