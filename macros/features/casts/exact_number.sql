{# `column` as `type`, if it is a number with these marks whose digits after the decimal mark match `fraction`. #}
{% macro _exact_number(column, type, decimal_mark, thousands, fraction) %}
    {% set separators = tidemark._one_or_many(thousands) %}
    {% if decimal_mark not in ('.', ',') %}
        {% do tidemark._fail(none, "decimal_mark is '" ~ decimal_mark ~ "'. Use '.' or ','.") %}
    {% endif %}
    {% for separator in separators if separator == decimal_mark or separator not in ('.', ',', ' ', "'", '_') %}
        {% do tidemark._fail(none, "thousands is '" ~ separator ~ "' and decimal_mark is '" ~ decimal_mark
            ~ "'. Use a point, comma, space, apostrophe or underscore, other than the decimal mark.") %}
    {% endfor %}
    {# Spreadsheets write these as no-break spaces and curly apostrophes. #}
    {% set marks = separators | join | replace(' ', ' \u00a0\u202f\u2009') | replace("'", "'\u2019") %}

    {# Groups must be whole, in threes or the Indian way: that is what shows 1,5 not to be fifteen. #}
    {% set mark = '[' ~ marks ~ ']' %}
    {% set grouped = '|[1-9][0-9]{0,2}(?:' ~ mark ~ '[0-9]{3})+|[1-9][0-9]?(?:' ~ mark ~ '[0-9]{2})+' ~ mark
        ~ '[0-9]{3}' %}
    {% set decimals = '[' ~ decimal_mark ~ ']' ~ fraction %}
    {% set is_whole = tidemark._column('', type).kind == 'integer' %}
    {% set pattern = '[+-]?(?:(?:[0-9]+' ~ (grouped if marks else '') ~ ')(?:' ~ decimals ~ ')?'
        ~ ('' if is_whole else '|' ~ decimals) ~ ')' %}

    {% set negative = '^(?:\u2212(.*)|[(](.*)[)]|(.*)-)$' %}
    {% set signed = tidemark._rewritten(tidemark._trimmed(column), [(negative, '-\\1\\2\\3')]) %}
    {% set spelled = tidemark._if_matches(signed, pattern) %}
    {% set plain = spelled if decimal_mark ~ marks == '.'
        else 'translate(' ~ spelled ~ ', ' ~ tidemark._literal(decimal_mark ~ marks) ~ ", '.')" %}
    {{ return(tidemark._try_cast_once(tidemark._rewritten(plain, [('[.]0*$', '')] if is_whole else []), type)) }}
{% endmacro %}
