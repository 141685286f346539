models:
  - name: customers
    data_tests: [tidemark.matches_source]
