models:
  - name: parcels
    description: The zone of each parcel, from nightly extracts. A restored backup is held, not published.
    data_tests:
      - tidemark.matches_source
      - tidemark.books_balance
    columns:
      - name: night
        description: The extract in which the row last changed.
      - name: published_at
        description: The county's own time on that extract.
      - name: parcel_id
        description: The key.
        data_tests: [unique, not_null]
      - name: zone_code
        description: Agricultural (AG-2), residential (R-1) or commercial (C-1).
      - name: effective_on
        description: From when the zone applies.

  - name: march_report
    description: Parcels by zone at the end of March, as known after the last extract of March, and as known now.
    columns:
      - name: zone_code
        description: The zone.
      - name: parcels_as_reported
        description: What the March report said. No later correction changes it.
      - name: parcels_as_corrected
        description: Today's answer to the same question.

unit_tests:
  - name: county_dates_have_the_month_first
    description: A date that cannot be read that way marks its row invalid, and is never guessed at.
    model: parcels
    given:
      - input: ref('stg_county__zoning')
        rows:
          - {parcel_id: P-01, effective_on: 3/9/2026}
          - {parcel_id: P-02, effective_on: 31/3/2026}
      - input: ref('stg_county__nights')
        rows: []
    expect:
      rows:
        - {parcel_id: P-01, effective_on: 2026-03-09, _tidemark_invalid_effective_on: null}
        - parcel_id: P-02
          effective_on: null
          _tidemark_invalid_effective_on: "effective_on: '31/3/2026' is not a date (month before day)"
