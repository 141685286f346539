{% macro cast_timestamp(column, alias=none, order=none, first_year=none, nulls=none) %}
    {% set date = tidemark._iso_date_pattern() %}
    {% set time = '[T ](?:[01]?[0-9]|2[0-3])(?::[0-5][0-9]){2}(?:[.][0-9]{1,6}0{0,3})?' %}
    {% set offset = '(?:Z|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)' %}
    {% set text, zoned = tidemark._cast(column, 'text'), tidemark._type('zoned') %}
    {% set dated = tidemark._with_iso_date('lower(' ~ tidemark._trimmed(column) ~ ')', order, first_year) %}
    {% set respelled = tidemark._if_matches(tidemark._with_iso_time(dated), date ~ time ~ offset) %}
    {% set pm = 'case when lower(' ~ text ~ ") like '%pm%' then 12 else 0 end" %}
    {# Most times need no respelling, which is the slow part. #}
    {% set value = [
        'case',
        'when not ' ~ tidemark._matches(text, date ~ '(?:' ~ time ~ offset ~ '?)?'),
        'then ' ~ tidemark._sql('hours_later', tidemark._without_zone(tidemark._try_cast_once(respelled, zoned)), pm),
        'when ' ~ tidemark._matches(text, '.+:.+[Z+-].*'),
        'then ' ~ tidemark._without_zone(tidemark._try_cast_once(text, zoned)),
        'else ' ~ tidemark._try_cast_once(text, tidemark._type('timestamp')) ~ ' end',
    ] | join('\n') %}
    {% set expected = 'a time in whole microseconds' ~ tidemark._date_hint(order) %}
    {{ return(tidemark._checked_cast(column, alias, nulls, value, expected)) }}
{% endmacro %}
