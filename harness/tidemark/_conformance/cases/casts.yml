# Values that must arrive as they were written, and text that must be read as a value. models.yml has the streams.
scenarios:
  - name: quotes and backslashes stay text
    model: keyed_by_text
    runs:
      - given:
          source('cases', 'texts'):
            - {seq: 1, id: "it's", typed: 'a\d'}
            - {seq: 2, id: its, typed: "two\nlines; -- $$ /* é水"}
            - {seq: 3, id: ITS, typed: ""}
      - given:
          source('cases', 'texts'): [{seq: 4, id: "it's", typed: 'ends in \'}]
        expect:
          rows: [{id: "it's", typed: 'ends in \'}, {id: its, typed: "two\nlines; -- $$ /* é水"}, {id: ITS, typed: ""}]
          books_balance: true
          matches_source: true

  - name: zoned times are ordered by their instant
    model: zoned
    runs:
      - given:
          source('cases', 'zoned_changes'): [{updated_at: "2026-03-04 14:30:00.000001+05:30", id: A, value: 1}]
      - given:
          source('cases', 'zoned_changes'): [{updated_at: "2026-03-04 01:00:00.000002-08:00", id: A, value: 2}]
        expect:
          rows: [{id: A, value: 2, updated_at: "2026-03-04 09:00:00.000002"}]
          cursor_to: "2026-03-04T09:00:00.000002Z"
          matches_source: true

  - name: numbers and booleans are read and never rounded
    model: numbers
    runs:
      - given:
          source('cases', 'texts'):
            - {seq: 1, id: D1, typed: " (1,234.50) "}
            - {seq: 2, id: D2, typed: "1.005"}
            - {seq: 3, id: D3, typed: "12345678901"}
            - {seq: 4, id: I1, typed: "9223372036854775807"}
            - {seq: 5, id: I2, typed: "9223372036854775808"}
            - {seq: 6, id: I3, typed: NA}
            - {seq: 7, id: B1, typed: "Yes"}
            - {seq: 8, id: B2, typed: perhaps}
        expect:
          rows: [{id: D1, amount: -1234.5}, {id: I1, units: 9223372036854775807}, {id: I3}, {id: B1, is_set: true}]
          quarantined: [{id: D2}, {id: D3}, {id: I2}, {id: B2}]

  - name: dates are read and must be in the calendar
    model: dates
    runs:
      - given:
          source('cases', 'texts'):
            - {seq: 1, id: A, typed: "2024-02-29"}
            - {seq: 2, id: B, typed: "1/2/2024"}
            - {seq: 3, id: C, typed: "February 1st, 2024"}
            - {seq: 4, id: D, typed: "2023-02-29"}
        expect:
          rows: [{id: A, due_on: 2024-02-29}, {id: B, due_on: 2024-02-01}, {id: C, due_on: 2024-02-01}]
          quarantined: [{id: D}]

  - name: times are read as UTC
    model: times
    runs:
      - given:
          source('cases', 'texts'):
            - {seq: 1, id: A, typed: "2024-02-01 13:05:09.123456"}
            - {seq: 2, id: B, typed: "2024-02-01T01:00:00+02:00"}
            - {seq: 3, id: C, typed: "1 Feb 2024 1:05 PM"}
            - {seq: 4, id: D, typed: "2024-02-01 13:05 EST"}
        expect:
          rows:
            - {id: A, seen_at: "2024-02-01 13:05:09.123456"}
            - {id: B, seen_at: "2024-01-31 23:00:00"}
            - {id: C, seen_at: "2024-02-01 13:05:00"}
          quarantined: [{id: D}]
