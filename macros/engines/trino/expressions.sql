{# dbt-trino splits a statement at semicolons and looks for comments in it. Escaped, no text can mislead it. #}
{% macro _trino_string(text) %}
    {% set quoted = "'" ~ text | replace("'", "''") ~ "'" %}
    {% if not modules.re.search('[\\\\;]|--', text) %}
        {{ return(quoted) }}
    {% endif %}
    {{ return('U&' ~ quoted | replace('\\', '\\005C') | replace(';', '\\003B') | replace('--', '-\\002D')) }}
{% endmacro %}


{% macro _trino_row_hash(columns, alias) %}
    {% set hash = 'xxhash64(to_utf8(' ~ tidemark._row_text(columns, alias) ~ '))' %}
    {{ return('bitwise_right_shift(from_big_endian_64(' ~ hash ~ '), 32)') }}
{% endmacro %}


{% macro _trino_other_as_text(expression, type) %}
    {% if type == 'varbinary' %}
        {{ return('(' ~ tidemark._literal('\\x') ~ ' || lower(to_hex(' ~ expression ~ ')))') }}
    {% elif type.startswith(('array', 'map', 'row')) %}
        {{ return(tidemark._sql('json_string', expression)) }}
    {% endif %}
    {{ return('cast(' ~ expression ~ ' as varchar)') }}
{% endmacro %}


{% macro _trino_try_cast(text, type) %}
    {% set text = tidemark._sql('parsable_time', text, type) if type.startswith('timestamp') else text %}
    {{ return('try_cast(' ~ text ~ ' as ' ~ tidemark._type(type) ~ ')') }}
{% endmacro %}


{# NULL beyond 38 digits, which is all that a decimal has. #}
{% macro _trino_signed_128(hex) -%}
    {%- set high = 'cast(from_big_endian_64(from_hex(substr(' ~ hex ~ ', 1, 16))) as decimal(38, 0))' -%}
    {#- A negative number is reached from above, so that no step on the way has more digits than it. -#}
    {%- set borrowed = 'if(' ~ high ~ ' < 0, 1, 0)' -%}
    try(
        ({{ high }} + {{ borrowed }}) * 4294967296 * 4294967296
        + cast(from_base(substr({{ hex }}, 17, 8), 16) - {{ borrowed }} * 4294967295 as decimal(38, 0)) * 4294967296
        + (from_base(substr({{ hex }}, 25, 8), 16) - {{ borrowed }} * 4294967296)
    )
{%- endmacro %}


{% macro _trino_json_path(name) %}
    {{ return(tidemark._literal('$["' ~ name | replace('\\', '\\\\') | replace('"', '\\"') ~ '"]')) }}
{% endmacro %}


{% macro _trino_json_of_nested(value, type) %}
    {% if type == 'varbinary' %}
        {{ return(tidemark._sql('json_string', 'to_base64(' ~ value ~ ')')) }}
    {% elif type.startswith('array(') %}
        {% set item = '_tidemark_item_' ~ type | length %}
        {% set items = 'transform(' ~ value ~ ', ' ~ item ~ ' -> ' ~ tidemark._json_value(item, type[6:-1]) ~ ')' %}
        {{ return("concat('[', array_join(" ~ items ~ ", ','), ']')") }}
    {% endif %}
    {{ return(tidemark._sql('json_string', value) if type.startswith(('map(', 'row(')) else none) }}
{% endmacro %}
