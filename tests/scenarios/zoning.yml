scenarios:
  - name: a restored backup is held, and can be rejected
    model: parcels
    runs:
      - given:
          source('county', 'zoning'):
            - {night: 1, published_at: 2026-03-01, apn: P-01, zoning: AG-2, eff_date: 1/1/2020}
            - {night: 2, published_at: 2026-03-10, apn: P-01, zoning: R-1, eff_date: 3/9/2026}
          source('county', 'nights'): [{night: 1, downloaded_at: 2026-03-01}, {night: 2, downloaded_at: 2026-03-10}]
      - given:
          source('county', 'zoning'):
            - {night: 3, published_at: 2026-03-01, apn: P-01, zoning: AG-2, eff_date: 1/1/2020}
          source('county', 'nights'): [{night: 3, downloaded_at: 2026-04-06}]
        expect: {outcome: held, reason: restated, cursor_to: 2}
      - decide: reject
        expect:
          rows: [{parcel_id: P-01, zone_code: R-1, effective_on: 2026-03-09}]
          cursor_to: 3
          ref('parcels_history'):
            current: [{parcel_id: P-01, zone_code: AG-2}, {parcel_id: P-01, zone_code: R-1}]
