# Full extracts at the default gates, and the tables that they must give. models.yml has the streams.
scenarios:
  - name: diff finds inserts updates and deletes
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
        expect: {rows: [{id: 1..100, value: A}]}
      - given:
          source('cases', 'extracts'):
            - {extract_id: 2, id: 2..97, value: A}
            - {extract_id: 2, id: 98..100, value: B}
            - {extract_id: 2, id: 101..102, value: C}
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
        expect:
          rows: [{id: 2..97, value: A}, {id: 98..100, value: B}, {id: 101..102, value: C}]
          outcome: published
          rows_applied: 6
      - given:
          source('cases', 'extracts'):
            - {extract_id: 3, id: 2..97, value: A}
            - {extract_id: 3, id: 98..100, value: B}
            - {extract_id: 3, id: 101..102, value: C}
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect: {cursor_to: 3, outcome: unchanged, books_balance: true, matches_source: true}

  - name: backwards time is held until the publisher recovers
    model: dated_copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A, published_at: 2026-08-24}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 2, id: 1..99, value: A, published_at: 2026-05-06}
            - {extract_id: 2, id: 100, value: B, published_at: 2026-05-06}
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
        expect: {rows: [{id: 1..100, value: A}], cursor_to: 1, outcome: held, reason: restated}
      - given:
          source('cases', 'extracts'):
            - {extract_id: 3, id: 1..98, value: A, published_at: 2026-08-26}
            - {extract_id: 3, id: 99..100, value: C, published_at: 2026-08-26}
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect:
          rows: [{id: 1..98, value: A}, {id: 99..100, value: C}]
          cursor_to: 3
          outcome: published
          books_balance: true
          matches_source: true

  - name: silent restatement is held
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..1000, value: AG-2}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 2, id: 1..91, value: R-1}
            - {extract_id: 2, id: 92..1000, value: AG-2}
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 3, id: 1..991, value: AG-2}
            - {extract_id: 3, id: 992..1000, value: C-1}
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect:
          rows: [{id: 1..91, value: R-1}, {id: 92..1000, value: AG-2}]
          cursor_to: 2
          outcome: held
          reason: restated
      - decide: partial
        expect:
          rows: [{id: 1..91, value: R-1}, {id: 92..991, value: AG-2}, {id: 992..1000, value: C-1}]
          books_balance: true
          matches_source: true

  - name: authoritative restatement
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: AG-2}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 2, id: 1..40, value: R-1}
            - {extract_id: 2, id: 41..100, value: AG-2}
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'): [{extract_id: 3, id: 1..100, value: AG-2}]
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect: {rows: [{id: 1..40, value: R-1}, {id: 41..100, value: AG-2}], outcome: held, reason: restated}
      - decide: accept
        expect: {rows: [{id: 1..100, value: AG-2}], cursor_to: 3, books_balance: true, matches_source: true}

  - name: rollback by several versions
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..50, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..50, value: B}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'): [{extract_id: 3, id: 1..50, value: C}]
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
      - given:
          source('cases', 'extracts'): [{extract_id: 4, id: 1..50, value: A}]
          source('cases', 'manifest'): [{extract_id: 4, extracted_at: 2026-08-04}]
        expect:
          rows: [{id: 1..50, value: C}]
          outcome: held
          reason: restated
          books_balance: true
          matches_source: true

  - name: restore of a third of the keys
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..90, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..90, value: B}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 3, id: 1..30, value: A}
            - {extract_id: 3, id: 31..85, value: B}
            - {extract_id: 3, id: 86..90, value: C}
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect:
          rows: [{id: 1..90, value: B}]
          outcome: held
          reason: restated
          books_balance: true
          matches_source: true

  - name: whole restore among new changes
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..20, value: B}, {extract_id: 2, id: 21..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'): [{extract_id: 3, id: 1..89, value: A}, {extract_id: 3, id: 90..100, value: C}]
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect:
          rows: [{id: 1..20, value: B}, {id: 21..100, value: A}]
          outcome: held
          reason: restated
          books_balance: true
          matches_source: true

  - name: values that wobble are no restore
    description: 20 of 31 changes go back, and 16 keys that had changed stay so.
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..36, value: B}, {extract_id: 2, id: 37..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 3, id: 1..20, value: A}
            - {extract_id: 3, id: 21..36, value: B}
            - {extract_id: 3, id: 37..89, value: A}
            - {extract_id: 3, id: 90..100, value: C}
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect:
          rows: [{id: 1..20, value: A}, {id: 21..36, value: B}, {id: 37..89, value: A}, {id: 90..100, value: C}]
          outcome: published
          books_balance: true
          matches_source: true

  - name: values that wobble back to several extracts
    description: 24 of 32 changes go back, half of them to each of two extracts.
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..40, value: B}, {extract_id: 2, id: 41..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 3, id: 1..12, value: B}
            - {extract_id: 3, id: 13..40, value: C}
            - {extract_id: 3, id: 41..100, value: A}
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 4, id: 1..12, value: A}
            - {extract_id: 4, id: 13..24, value: B}
            - {extract_id: 4, id: 25..40, value: C}
            - {extract_id: 4, id: 41..92, value: A}
            - {extract_id: 4, id: 93..100, value: D}
          source('cases', 'manifest'): [{extract_id: 4, extracted_at: 2026-08-04}]
        expect:
          rows:
            - {id: 1..12, value: A}
            - {id: 13..24, value: B}
            - {id: 25..40, value: C}
            - {id: 41..92, value: A}
            - {id: 93..100, value: D}
          books_balance: true
          matches_source: true

  - name: one reversal is not an incident
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1, value: B}, {extract_id: 2, id: 2..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'): [{extract_id: 3, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect: {rows: [{id: 1..100, value: A}], outcome: published, books_balance: true, matches_source: true}

  - name: short and empty copies are held
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..1000, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..970, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
        expect: {rows: [{id: 1..1000, value: A}], cursor_to: 1, outcome: held, reason: truncated}
      - given:
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect: {rows: [{id: 1..1000, value: A}], cursor_to: 1, outcome: held, reason: truncated}
      - decide: accept
        expect: {rows: [], cursor_to: 3, books_balance: true, matches_source: true}

  - name: rekeyed table is held
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 51..150, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
        expect:
          rows: [{id: 1..100, value: A}]
          cursor_to: 1
          outcome: held
          reason: mass_delete
          books_balance: true
          matches_source: true

  - name: deleted key comes back
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 2..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
        expect: {rows: [{id: 2..100, value: A}]}
      - given:
          source('cases', 'extracts'): [{extract_id: 3, id: 1..100, value: A}]
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
        expect:
          rows: [{id: 1..100, value: A}]
          outcome: published
          rows_applied: 1
          books_balance: true
          matches_source: true

  - name: volume far above the median
    model: copies
    runs:
      - given:
          source('cases', 'extracts'): [{extract_id: 1, id: 1..7000, value: A}]
          source('cases', 'manifest'): [{extract_id: 1, extracted_at: 2026-08-01}]
      - given:
          source('cases', 'extracts'): [{extract_id: 2, id: 1..40, value: B}, {extract_id: 2, id: 41..7000, value: A}]
          source('cases', 'manifest'): [{extract_id: 2, extracted_at: 2026-08-02}]
      - given:
          source('cases', 'extracts'): [{extract_id: 3, id: 1..80, value: B}, {extract_id: 3, id: 81..7000, value: A}]
          source('cases', 'manifest'): [{extract_id: 3, extracted_at: 2026-08-03}]
      - given:
          source('cases', 'extracts'): [{extract_id: 4, id: 1..120, value: B}, {extract_id: 4, id: 121..7000, value: A}]
          source('cases', 'manifest'): [{extract_id: 4, extracted_at: 2026-08-04}]
      - given:
          source('cases', 'extracts'): [{extract_id: 5, id: 1..160, value: B}, {extract_id: 5, id: 161..7000, value: A}]
          source('cases', 'manifest'): [{extract_id: 5, extracted_at: 2026-08-05}]
      - given:
          source('cases', 'extracts'): [{extract_id: 6, id: 1..200, value: B}, {extract_id: 6, id: 201..7000, value: A}]
          source('cases', 'manifest'): [{extract_id: 6, extracted_at: 2026-08-06}]
      - given:
          source('cases', 'extracts'):
            - {extract_id: 7, id: 1..200, value: B}
            - {extract_id: 7, id: 201..6414, value: Z}
            - {extract_id: 7, id: 6415..7000, value: A}
          source('cases', 'manifest'): [{extract_id: 7, extracted_at: 2026-08-07}]
        expect:
          rows: [{id: 1..200, value: B}, {id: 201..7000, value: A}]
          outcome: held
          reason: volume
          books_balance: true
          matches_source: true

  - name: a partial extract deletes only within its scope
    model: partial_copies
    runs:
      - given:
          source('cases', 'partial_extracts'):
            - {extract_id: 1, id: 1..10, tenant: a, value: A}
            - {extract_id: 1, id: 11..20, tenant: b, value: A}
            - {extract_id: 1, id: 21..30, tenant: null, value: A}
      - given:
          source('cases', 'partial_extracts'):
            - {extract_id: 2, id: 2..11, tenant: a, value: A}
            - {extract_id: 2, id: 21..29, tenant: null, value: A}
        expect:
          rows: [{id: 2..11, tenant: a}, {id: 12..20, tenant: b}, {id: 21..29, tenant: null}]
          rows_applied: 3
          books_balance: true
          matches_source: true

  - name: a held partial extract blocks the later ones
    model: partial_copies
    runs:
      - given:
          source('cases', 'partial_extracts'):
            - {extract_id: 1, id: 1..20, tenant: a, value: A}
            - {extract_id: 1, id: 21..100, tenant: b, value: A}
            - {extract_id: 2, id: 1..5, tenant: a, value: A}
            - {extract_id: 3, id: 101, tenant: c, value: A}
        expect: {rows: [{id: 1..100}], cursor_to: 1, outcome: held, reason: truncated}
      - decide: accept
        expect: {rows: [{id: 1..5}, {id: 21..101}], cursor_to: 3, books_balance: true, matches_source: true}
