{# A select list: each column as text, from the JSON object `image`. #}
{% macro _debezium_texts(feed, image, only_key=false) -%}
    {%- for column in feed.columns %}
        {%- if column in feed.key %}
        {{ tidemark._json_field(image, column.name) }}
        {%- elif only_key %}
        {{ tidemark._cast('null', 'text') }}
        {%- else %}
        {{ tidemark._debezium_sent_text(feed, column.name) }}
        {%- endif %} as {{ column.sql }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The text in `column` as its type, or NULL. Beside SQL's types are those that name one of Debezium's encodings. #}
{% macro _debezium_value(feed, column) %}
    {% set text, type = '_texts.' ~ column.sql, column.type | lower %}
    {% set packed = tidemark._full_match('base64_(decimal\\(\\d+, ?(\\d+)\\))', type) %}
    {% if column.is_time or type in ('epoch_millis', 'epoch_micros', 'epoch_nanos') %}
        {{ return(tidemark._debezium_time(text, type)) }}
    {% elif packed %}
        {% set scale = packed[2] | int %}
        {% set with_point = [('^(-?)', '\\1' ~ '0' * scale), ('([0-9]{' ~ scale ~ '})$', '.\\1')] if scale else [] %}
        {{ return(tidemark._try_cast(tidemark._rewritten(tidemark._base64_integer(text), with_point), packed[1])) }}
    {% elif type in ('time', 'time without time zone') %}
        {{ return(tidemark._try_cast(tidemark._rewritten(text, [('Z$', '')]), type)) }}
    {% elif type.startswith(('real', 'float', 'double')) %}
        {{ return('case when ' ~ text ~ " in ('NaN', 'Infinity', '-Infinity') then cast(" ~ text ~ ' as ' ~ type ~ ')'
            ~ ' else ' ~ tidemark._try_cast(text, type) ~ ' end') }}
    {% elif column.kind == 'other' %}
        {# A cast of the marker to such a type may fail the whole run. #}
        {% set text = 'nullif(' ~ text ~ ', ' ~ tidemark._literal(feed.unavailable) ~ ')' %}
    {% endif %}
    {{ return(tidemark._try_cast(text, column.type)) }}
{% endmacro %}


{# Branches of a CASE that say what is wrong with the text in `column`. #}
{% macro _debezium_value_problems(feed, column) -%}
    {%- set text = '_texts.' ~ column.sql -%}
    {%- if feed.would_store_unavailable or column.kind != 'text' %}
    when {{ text }} = {{ tidemark._literal(feed.unavailable) }}
        then {{ tidemark._literal(column.name ~ ' was not sent. ' ~ (
            "Set unavailable to '" ~ feed.unavailable ~ "'" if column.kind == 'text'
            else 'Only a text column can keep its earlier value'
        )) }}
    {%- endif %}
    when {{ text }} is not null and ({{ tidemark._debezium_value(feed, column) }}) is null
        then {{ tidemark._literal(column.name ~ ": '") }} || {{ text }}
        || {{ tidemark._literal("' is not of type " ~ column.type) }}
{%- endmacro %}


{# The digits of a two's complement integer of up to 16 bytes, given in base64; NULL for any other text. #}
{% macro _base64_integer(text) %}
    {% set pattern = '(?:X{4}){0,5}X{2}==|(?:X{4}){0,4}X{3}[=A-Za-z0-9+/]' | replace('X', '[A-Za-z0-9+/]') %}
    {% set hex = tidemark._sql('base64_as_hex', text) %}
    {% set sign = 'case when ' ~ tidemark._matches(hex, '[0-7].*') ~ " then '0' else 'f' end" %}
    {% set widened = 'lpad(' ~ hex ~ ', 32, ' ~ sign ~ ')' %}
    {{ return('(case when ' ~ tidemark._matches(text, pattern)
        ~ ' then ' ~ tidemark._cast(tidemark._sql('signed_128', widened), 'text') ~ ' end)') }}
{% endmacro %}


{# Text as JSON, if it is an object that every engine can read. #}
{% macro _as_json_object(text) %}
    {{ return('(case when ltrim(' ~ text ~ ") like '{%' and not " ~ tidemark._holds_nul(text)
        ~ ' then ' ~ tidemark._sql('as_json', text) ~ ' end)') }}
{% endmacro %}


{# PostgreSQL fails on any part of a JSON document that has this escape. #}
{% macro _holds_nul(json) %}
    {% set without_backslashes = 'replace(' ~ json ~ ', ' ~ tidemark._literal('\\\\') ~ ", '')" %}
    {{ return('(' ~ tidemark._sql('contains', without_backslashes, tidemark._literal('\\u0000')) ~ ')') }}
{% endmacro %}
