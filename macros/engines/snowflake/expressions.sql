{% macro _snowflake_later(time, count, unit) %}
    {% set micros = (count | float * (86400 if unit == 'day' else 1) * 1000000) | round | int %}
    {{ return('dateadd(microsecond, ' ~ micros ~ ', ' ~ time ~ ')') }}
{% endmacro %}


{# A cast keeps too few digits of a float to tell it from its neighbours. #}
{% macro _snowflake_number_as_text(value, type) %}
    {{ return('trim(to_char(' ~ value ~ ", '0." ~ '0' * 16 ~ "EE'))"
        if tidemark._column('', type).equality == 'float' else none) }}
{% endmacro %}


{% macro _snowflake_other_as_text(value, type) %}
    {% set type = type | lower %}
    {% if type == 'binary' %}
        {{ return('(' ~ tidemark._literal('\\x') ~ ' || lower(hex_encode(' ~ value ~ ')))') }}
    {% elif type.startswith('time') %}
        {{ return('to_char(' ~ value ~ ", 'HH24:MI:SS.FF9')") }}
    {% endif %}
    {{ return('hex_encode(st_asewkb(' ~ value ~ '))' if type.startswith('geo') else 'to_json(' ~ value ~ ')') }}
{% endmacro %}


{% macro _snowflake_json_of_nested(value, type) %}
    {% set type = type | lower %}
    {{ return(tidemark._sql('json_string', 'base64_encode(' ~ value ~ ')') if type == 'binary'
        else 'to_json(' ~ value ~ ')' if type in ('variant', 'object', 'array') else none) }}
{% endmacro %}


{# BIGINT has 38 digits here. #}
{% macro _snowflake_try_cast(text, type) %}
    {% if type | lower in ('json', 'variant') %}
        {{ return('try_parse_json(' ~ text ~ ')') }}
    {% endif %}
    {% set text = tidemark._respelled_time(text) if type.lower().startswith('timestamp') else text %}
    {% set value = 'try_cast(' ~ text ~ ' as ' ~ type ~ ')' %}
    {{ return('iff(' ~ value ~ ' between -9223372036854775808 and 9223372036854775807, ' ~ value ~ ', null)'
        if type | lower == 'bigint' else value) }}
{% endmacro %}


{# NULL beyond 38 digits, which is all that a number has. A negative one is reached through its complement. #}
{% macro _snowflake_signed_128(hex) -%}
    {%- set digits, format = 'lower(' ~ hex ~ ')', "'" ~ 'X' * 32 ~ "'" -%}
    case
        when {{ digits }} < '4b3b4ca85a86c47a098a224000000000' then to_number({{ digits }}, {{ format }})
        when {{ digits }} > 'b4c4b357a5793b85f675ddc000000000'
            then -1 - to_number(translate({{ digits }}, '0123456789abcdef', 'fedcba9876543210'), {{ format }})
    end
{%- endmacro %}
