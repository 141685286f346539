{#
    Lower-case `text` with the date at its start respelled as year-month-day. What follows the date is left as it is.
    Each step takes in the one before it exactly once, which keeps the SQL short.
#}
{% macro _with_iso_date(text, order, first_year) %}
    {% if order not in (none, 'dmy', 'mdy') %}
        {% do tidemark._fail(none, "order is '" ~ order
            ~ "'. Use 'dmy' or 'mdy'; a leading four-digit year needs neither.") %}
    {% endif %}
    {% if first_year is not none and (first_year is not integer or not 1000 <= first_year <= 9900) %}
        {% do tidemark._fail(none, "first_year is '" ~ first_year ~ "'. Give a year of four digits, such as 1950.") %}
    {% endif %}
    {% set small, year, rest = '(\\d\\d?)', '(\\d{4})', '($|[ ,t])' %}
    {% set day = small ~ '(?:st|nd|rd|th|[.])?' %}
    {% set month = '([a-z]{3})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?[.]?' %}

    {# 20240201 and 2024/2/1. Then 1 Feb 2024, by way of Feb 1 2024. #}
    {% set rules = [
        ('^' ~ year ~ '(?:(\\d\\d)(\\d\\d)|[/.]' ~ small ~ '[/.]' ~ small ~ ')', '\\1-\\2\\4-\\3\\5'),
        ('^' ~ day ~ '[ /-]?([a-z]{3,}[.]?),?[ /-]?' ~ year, '\\2 \\1 \\3'),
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
    {% for name in ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'] %}
        {% set numbered.sql = 'replace(' ~ numbered.sql ~ (',\n' if loop.index0 % 6 == 0 else ', ')
            ~ "'-" ~ name ~ "-', '-" ~ loop.index ~ "-')" %}
    {% endfor %}
    {{ return(numbered.sql) }}
{% endmacro %}


{# Lower-case `text` that starts with an ISO date, with an ISO time and offset after it. "pm" is read as "am". #}
{% macro _with_iso_time(text) %}
    {% set am_or_pm = '(:[\\d:.]+) ?[ap]m($|[^\\d:.])' %}
    {# Midnight, colons, one space, seconds, six decimals, the 12-hour clock in two steps, and the offset in two. #}
    {{ return(tidemark._rewritten(text, [
        ('^([\\d-]+)$', '\\1 0:00'),
        ('t(\\d\\d)(\\d\\d)(\\d\\d)', 't\\1:\\2:\\3'),
        ('^([\\d-]+)(?:t|,? +)', '\\1 '),
        ('^([^:]+:\\d\\d)($|[^\\d:.,])', '\\1:00\\2'),
        ('[.,](\\d{1,6})0*', '.\\1'),
        (' 12' ~ am_or_pm, ' 0\\1\\2'),
        ('( 0?[1-9]| 1[01])' ~ am_or_pm, '\\1\\2\\3'),
        ('(:\\d\\d:[\\d.]+) ?(?:z|utc|gmt)?$', '\\1Z'),
        ('(?: | ?utc| ?gmt)([+-][\\d:]+)$', '\\1'),
    ])) }}
{% endmacro %}


{% macro _date_hint(order) %}
    {{ return({
        'dmy': ' (day before month)',
        'mdy': ' (month before day)',
    }.get(order, " (one such as 01/02/2024 needs order='dmy' or 'mdy')")) }}
{% endmacro %}
