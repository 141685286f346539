{% macro cast_integer(column, alias=none, decimal_mark='.', thousands=none, nulls=none) %}
    {# 12.0 is twelve, but 12.000 may be twelve thousand. #}
    {% set value = tidemark._exact_number(column, tidemark._engine().types.integer, decimal_mark, thousands,
        '0{1,2}') %}
    {{ return(tidemark._checked_cast(column, alias, nulls, value, 'a 64-bit integer')) }}
{% endmacro %}
