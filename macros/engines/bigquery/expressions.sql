{% macro _bigquery_later(time, count, unit) %}
    {% set seconds = count | float * (86400 if unit == 'day' else 1) %}
    {{ return(time ~ " + interval '" ~ '%.6f' | format(seconds) ~ "' second") }}
{% endmacro %}


{# A cast cannot give digits. #}
{% macro _bigquery_decimal(digits, scale) %}
    {{ return('NUMERIC' if scale <= 9 and digits - scale <= 29 else 'BIGNUMERIC') }}
{% endmacro %}


{# A NULL array is stored as an empty one, so the two must read alike. #}
{% macro _bigquery_other_as_text(value, type) %}
    {% set type = type | lower %}
    {% if type == 'bytes' %}
        {{ return('(' ~ tidemark._literal('\\x') ~ ' || to_hex(' ~ value ~ '))') }}
    {% elif type.startswith('array') %}
        {{ return('to_json_string(ifnull(' ~ value ~ ', []))') }}
    {% endif %}
    {{ return(tidemark._cast(value, 'text') if type in ('time', 'interval')
        else 'if(' ~ value ~ ' is null, null, to_json_string(' ~ value ~ '))') }}
{% endmacro %}


{% macro _bigquery_try_cast(text, type) %}
    {% if type.startswith('decimal(') %}
        {% set digits, scale = (modules.re.findall('\\d+', type) + [0])[:2] | map('int') | list %}
        {% set number = 'safe.round(safe_cast(' ~ text ~ ' as bignumeric), ' ~ scale ~ ')' %}
        {{ return('if(abs(' ~ number ~ ") < bignumeric '1e" ~ (digits - scale) ~ "', "
            ~ tidemark._cast(number, type) ~ ', null)') }}
    {% elif type | lower == 'json' %}
        {{ return('safe.parse_json(' ~ text ~ ')') }}
    {% endif %}
    {% set kind = tidemark._column('', type).kind %}
    {% if kind == 'boolean' %}
        {% set text = tidemark._rewritten(text, [('^[Tt1]$', 'true'), ('^[Ff0]$', 'false')]) %}
    {% elif kind in ('timestamp', 'zoned') %}
        {% set text = tidemark._respelled_time(text) %}
    {% endif %}
    {{ return('safe_cast(' ~ text ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{# Four parts of 32 bits, of which the first has the sign. #}
{% macro _bigquery_signed_128(hex) %}
    {% set number = namespace(sql='if(substr(' ~ hex ~ ", 1, 1) < '8', bignumeric '0', -1)") %}
    {% for start in [1, 9, 17, 25] %}
        {% set number.sql = '(' ~ number.sql ~ " * 4294967296 + cast('0x' || substr(" ~ hex ~ ', ' ~ start
            ~ ', 8) as int64))' %}
    {% endfor %}
    {{ return(number.sql) }}
{% endmacro %}


{# The first query of a union gives the names. #}
{% macro _bigquery_literal_rows(rows, names) %}
    {{ return('select null as ' ~ names.split(', ') | join(', null as ') ~ ' from (select 1) where false\n'
        ~ 'union all\nselect * from unnest([' ~ rows ~ '])') }}
{% endmacro %}
