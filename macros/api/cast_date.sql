{% macro cast_date(column, alias=none, order=none, first_year=none, nulls=none) %}
    {% set dated = tidemark._with_iso_date('lower(' ~ tidemark._trimmed(column) ~ ')', order, first_year) %}
    {# Spreadsheets add midnight to a date. Any other time would be lost, so it stays and fails the cast. #}
    {% set midnight = '(?:t|,? )(?:0?0:00(?::00(?:[.]0+)?)?z?|12:00(?::00)? ?am)$' %}
    {% set text, iso, type = tidemark._cast(column, 'text'), tidemark._iso_date_pattern(), tidemark._type('date') %}
    {% set respelled = tidemark._if_matches(tidemark._rewritten(dated, [(midnight, '')]), iso) %}
    {# Most dates need no respelling, which is the slow part. #}
    {% set value = tidemark._try_cast_once(
        'case\nwhen ' ~ tidemark._matches(text, iso) ~ ' then ' ~ text ~ '\nelse ' ~ respelled ~ ' end', type
    ) %}
    {{ return(tidemark._checked_cast(column, alias, nulls, value, 'a date' ~ tidemark._date_hint(order))) }}
{% endmacro %}
