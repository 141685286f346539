{# Spark reads backslashes as escapes, and puts its settings and environment in the place of ${name}, even in text. #}
{% macro _spark_string(text) %}
    {{ return("'" ~ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\u007B') ~ "'") }}
{% endmacro %}


{# A cast would spell a small decimal as 1E-8, unless ANSI mode is on. #}
{% macro _spark_number_as_text(value, type) %}
    {% set scale = (modules.re.findall(', ?(\\d+)', type) or [0])[0] | int %}
    {{ return('format_number(' ~ value ~ ", '0." ~ '0' * scale ~ "')" if scale > 6 else none) }}
{% endmacro %}


{% macro _spark_other_as_text(value, type) %}
    {% if type == 'binary' %}
        {{ return('(' ~ tidemark._literal('\\x') ~ ' || lower(hex(' ~ value ~ ')))') }}
    {% endif %}
    {{ return(tidemark._spark_json(value) if '<' in type else tidemark._cast(value, 'text')) }}
{% endmacro %}


{% macro _spark_try_cast(text, type) %}
    {{ return('try_cast(' ~ text ~ ' as ' ~ tidemark._type(type) ~ ')') }}
{% endmacro %}


{% macro _spark_strict_cast(value, type) %}
    {% set error = "raise_error('Cannot cast ' || cast(" ~ value ~ ' as string) || '
        ~ tidemark._literal(' to ' ~ type ~ '.') ~ ')' %}
    {{ return('coalesce(try_cast(' ~ value ~ ' as ' ~ type ~ '), if(' ~ value ~ ' is null, null, ' ~ error ~ '))') }}
{% endmacro %}


{# NULL beyond 38 digits, which is all that a decimal has. #}
{% macro _spark_signed_128(hex) -%}
    {%- set high = 'cast(conv(substr(' ~ hex ~ ', 1, 16), 16, -10) as decimal(20, 0))' -%}
    {%- set low = 'cast(conv(substr(' ~ hex ~ ', 17, 16), 16, 10) as decimal(20, 0))' -%}
    {#- A negative number is reached from above, so that no step on the way has more digits than it. -#}
    {%- set borrowed = 'if(' ~ high ~ ' < 0, 1, 0)' -%}
    try_add(try_multiply({{ high }} + {{ borrowed }}, {{ 2 ** 64 }}), {{ low }} - {{ borrowed }} * {{ 2 ** 64 }})
{%- endmacro %}
