{% macro cast_decimal(column, alias=none, precision=28, scale=6, decimal_mark='.', thousands=none, nulls=none) %}
    {% if precision is not integer or scale is not integer or not (0 <= scale <= precision and 1 <= precision <= 38) %}
        {% do tidemark._fail(none, 'the cast of ' ~ column ~ ' has precision ' ~ precision ~ ' and scale ' ~ scale
            ~ '. Precision is a whole number from 1 to 38, and scale one from 0 to the precision.') %}
    {% endif %}
    {% set type = 'decimal(' ~ precision ~ ', ' ~ scale ~ ')' %}
    {% set fraction = '[0-9]{1,' ~ scale ~ '}0*' if scale else '0+' %}
    {% set value = tidemark._exact_number(column, type, decimal_mark, thousands, fraction) %}
    {% set expected = 'a ' ~ type ~ " with '" ~ decimal_mark ~ "' as its decimal mark" %}
    {{ return(tidemark._checked_cast(column, alias, nulls, value, expected)) }}
{% endmacro %}
