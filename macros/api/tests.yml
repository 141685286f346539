# Generic tests
macros:
  # dbt 1.12 does not see the arguments of a generic test, and warns of any that are listed under `arguments`.
  - name: test_matches_source
    description: >-
      Fails for each key that is missing, extra, different or repeated, compared with the source as of the checkpoint.

  - name: test_matches_relation
    description: |
      Fails for each key that is missing, extra, different or repeated, compared with a relation that you trust.

      - `to`: The trusted relation.
      - `columns`: The columns to compare. By default, the payload and version columns that both have.

  - name: test_control_totals
    description: |
      Fails for each declared figure that the live rows do not give. A figure is a number or a SQL query.

      - `rows`: The number of live rows.
      - `distinct`: SQL expressions with their number of distinct values.
      - `sums`: SQL expressions with their sum.

  - name: test_books_balance
    description: >-
      Fails for a key with several rows, a table that disagrees with its journal, counts that do not add up, or a
      checkpoint that went back with no recorded cause.

  - name: test_keeps_up
    description: |
      Fails when too many rows wait, or the checkpoint has stood still for too long.

      - `max_lag_rows`: The most rows that may be held or unread.
      - `max_idle`: The longest time since the checkpoint moved, such as `2 hours`.

  - name: test_subscribers_keep_up
    description: |
      Fails for each subscriber that has waited too long, has too many dead letters, or has lost its place.

      - `max_wait`: The longest that an event may wait, such as `15 minutes`.
      - `max_dead_letters`: The most dead letters that a subscriber may have. By default, none.
      - `subscribers`: The names to check, which must exist. By default, all subscribers.

  - name: test_beliefs_are_consistent
    description: >-
      Goes on a bitemporal snapshot. Fails if two rows of a key overlap in both times, or if an interval ends before it
      starts.
