# Casting text
macros:
  - name: cast_date
    description: |
      Reads text as a date. Any other text makes its row invalid.

      - `2024-02-01`, `2024/2/1`, `2024.02.01` and `20240201` are always read.
      - So are English month names, as in `1 Feb 2024`, `01-FEB-2024` and `February 1st, 2024`.
      - `01/02/2024`, `1.2.2024` and `01-02-2024` need `order`.
      - A short year, as in `1/2/24` or `1-Feb-24`, needs `first_year`.
      - A time of midnight after the date is dropped. Any other time makes the row invalid.
    arguments:
      - &column
        name: column
        type: string
        description: The column, or any SQL expression.
      - &alias
        name: alias
        type: optional[string]
        description: The name of the result. It defaults to the column's name, and is required for an expression.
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
        description: Texts that mean "no value", such as `NA`. Blank text always means that, and surrounding spaces are ignored.

  - name: cast_timestamp
    description: |
      Reads text as a UTC timestamp without a zone. The text is a date as `cast_date` reads it, then an optional time,
      then an optional zone. Any other text makes its row invalid.

      - A time looks like `13:05`, `13:05:09.123456`, `1:05 PM` or `T130509`. The default is midnight. A digit beyond the
        microsecond must be zero.
      - A zone is `Z`, `UTC`, `GMT`, or an offset such as `+02:00`. The default is UTC. A name such as `EST` is invalid.
    arguments: [*column, *alias, *order, *first_year, *nulls]

  - name: cast_decimal
    description: |
      Reads text as a decimal. Any other text makes its row invalid.

      - `-1.5`, `1.5-` and `(1.5)` are negative.
      - Digits may be grouped in threes or in the Indian way (`12,34,567`), so `1,5` is never read as fifteen.
      - Nothing is rounded. A number that is too large, or has too many decimals, is invalid.
      - A number with an exponent is invalid, because that is how spreadsheets cut long numbers short.
    arguments:
      - *column
      - *alias
      - name: precision
        type: integer
        description: The number of digits in all, up to 38.
      - name: scale
        type: integer
        description: The number of digits after the decimal mark.
      - &decimal_mark
        name: decimal_mark
        type: string
        description: A point or a comma.
      - &thousands
        name: thousands
        type: optional[string]
        description: The point, comma, space, apostrophe or underscore that may group digits, or a list of them.
      - *nulls

  - name: cast_integer
    description: |
      Reads text as a 64-bit integer, by the rules of `cast_decimal`. It reads `12.0` and `12.00`, but not `12.000`, which
      may mean twelve thousand.
    arguments: [*column, *alias, *decimal_mark, *thousands, *nulls]

  - name: cast_boolean
    description: |
      Reads text as a boolean, in upper or lower case. Any other word makes its row invalid.
    arguments:
      - *column
      - *alias
      - name: true_values
        type: optional[list[string]]
        description: The words that mean true. By default, `true`, `t`, `yes`, `y`, `on` and `1`.
      - name: false_values
        type: optional[list[string]]
        description: The words that mean false. By default, `false`, `f`, `no`, `n`, `off` and `0`.
      - *nulls
