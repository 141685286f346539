{# Lower-case `text` with the date at its start respelled as YYYY-MM-DD. What follows the date is left as it is. #}
{% macro _with_iso_date(text, order, first_year) %}
    {% if order not in (none, 'dmy', 'mdy') %}
        {% do tidemark._fail(none, "order is '" ~ order
            ~ "'. Use 'dmy' or 'mdy'; a leading four-digit year needs neither.") %}
    {% endif %}
    {% if first_year is not none and (first_year is not integer or not 1000 <= first_year <= 9900) %}
        {% do tidemark._fail(none, "first_year is '" ~ first_year ~ "'. Give a year of four digits, such as 1950.") %}
    {% endif %}
    {% set months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'] %}
    {% set month = '(' ~ months | join('|') ~ ')(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?[.]?' %}
    {% set day, small, rest = '([0-9]{1,2})(?:st|nd|rd|th|[.])?', '([0-9]{1,2})', '($|[ ,t])' %}
    {% set year = '([0-9]{4})' %}

    {% set rules = [
        ('^([0-9]{4})([0-9]{2})([0-9]{2})' ~ rest, '\\1-\\2-\\3\\4'),
        ('^([0-9]{4})[/.]' ~ small ~ '[/.]' ~ small ~ rest, '\\1-\\2-\\3\\4'),
        ('^' ~ day ~ '[ /-]?' ~ month ~ ',?[ /-]?' ~ year ~ rest, '\\3-\\2-\\1\\4'),
        ('^' ~ month ~ '[ /-]' ~ day ~ ',?[ /-]' ~ year ~ rest, '\\3-\\1-\\2\\4'),
    ] %}
    {% if order %}
        {% set numeric = '^' ~ small ~ '[/.-] ?' ~ small ~ '[/.-] ?' ~ year ~ rest %}
        {% do rules.append((numeric, '\\3-\\2-\\1\\4' if order == 'dmy' else '\\3-\\1-\\2\\4')) %}
    {% endif %}
    {% if first_year %}
        {# Short years get their century first, while it is still clear which part is the year. #}
        {% set before = '^((?:[0-9]{1,2}[/.-] ?){2}|[0-9]{1,2}[^0-9]{3,}|[a-z][^0-9]+[0-9]{1,2}[^0-9]+)' %}
        {% set tens, units = first_year % 100 // 10, first_year % 10 %}
        {% set late = tens ~ '[' ~ units ~ '-9]' ~ ('|[' ~ (tens + 1) ~ '-9][0-9]' if tens < 9 else '') %}
        {% set rules = [
            (before ~ '(' ~ late ~ ')' ~ rest, '\\1' ~ first_year // 100 ~ '\\2\\3'),
            (before ~ '([0-9]{2})' ~ rest, '\\1' ~ (first_year // 100 + 1) ~ '\\2\\3'),
        ] + rules %}
    {% endif %}

    {% set numbered = namespace(sql=tidemark._rewritten(text, rules)) %}
    {% for name in months %}
        {% set numbered.sql = 'replace(' ~ numbered.sql ~ ", '-" ~ name ~ "-', '-" ~ loop.index ~ "-')" %}
    {% endfor %}
    {{ return(tidemark._rewritten(numbered.sql, [
        ('^([0-9]{4})-([0-9])-', '\\1-0\\2-'),
        ('^([0-9]{4}-[0-9]{2})-([0-9])' ~ rest, '\\1-0\\2\\3'),
    ])) }}
{% endmacro %}


{% macro _date_hint(order) %}
    {{ return({
        'dmy': ' (day before month)',
        'mdy': ' (month before day)',
    }.get(order, " (one such as 01/02/2024 needs order='dmy' or 'mdy')")) }}
{% endmacro %}
