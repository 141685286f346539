macros:
  - name: cast_date
    description: >
      Select items that read text as a date: `2024-02-01`, `2024/2/1`, `20240201`, `1 Feb 2024`, `February 1, 2024`
      and, with `order`, `01/02/2024`. Text that is no date makes its row invalid.
    arguments:
      - &column
        name: column
        type: string
        description: The column, or any SQL expression.
      - &alias
        name: alias
        type: optional[string]
        description: The name of the result. By default, that of the column.
      - &order
        name: order
        type: optional[string]
        description: "`dmy` or `mdy`: how to read a date such as 01/02/2024. Without it, such a date is invalid."
      - &first_year
        name: first_year
        type: optional[integer]
        description: The earliest year that two digits can mean, such as 1950. Without it, a short year is invalid.
      - &nulls
        name: nulls
        type: optional[list[string]]
        description: Texts that mean "no value", such as `NA`. Blank text always does.

  - name: cast_timestamp
    description: >
      Select items that read text as a UTC timestamp without a zone: a date as `cast_date` reads it, a 12-hour or
      24-hour time and an optional offset. Text that is no such time makes its row invalid.
    arguments: [*column, *alias, *order, *first_year, *nulls]

  - name: cast_decimal
    description: >
      Select items that read text as a decimal. Text that is no number, is too large or would have to be rounded
      makes its row invalid.
    arguments:
      - *column
      - *alias
      - name: precision
        type: integer
        description: Digits in all, up to 38. By default 28.
      - name: scale
        type: integer
        description: Digits after the decimal mark. By default 6.
      - &decimal_mark
        name: decimal_mark
        type: string
        description: A point (the default) or a comma.
      - &thousands
        name: thousands
        type: optional[string]
        description: The point, comma, space, apostrophe or underscore that may group digits, or a list of them.
      - *nulls

  - name: cast_integer
    description: >
      Select items that read text as a 64-bit integer. Text that is no whole number, or is too large, makes its row
      invalid.
    arguments: [*column, *alias, *decimal_mark, *thousands, *nulls]

  - name: cast_boolean
    description: Select items that read text as a boolean, in any case. Any other word makes its row invalid.
    arguments:
      - *column
      - *alias
      - name: true_values
        type: optional[list[string]]
        description: By default true, t, yes, y, on and 1.
      - name: false_values
        type: optional[list[string]]
        description: By default false, f, no, n, off and 0.
      - *nulls
