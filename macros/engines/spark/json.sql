{# to_json takes only nested values. By default it would cut times to milliseconds, and leave NULL fields out. #}
{% macro _spark_json(value) %}
    {% set time = tidemark._literal("yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'") %}
    {% set options = "map('timeZone', 'UTC', 'timestampFormat', " ~ time ~ ", 'timestampNTZFormat', " ~ time
        ~ ", 'ignoreNullFields', 'false')" %}
    {{ return('nullif(regexp_extract(to_json(array(' ~ value ~ '), ' ~ options ~ "), '(?s)^.(.*).$', 1), 'null')") }}
{% endmacro %}


{% macro _spark_json_of_nested(value, type) %}
    {% if type.startswith('array<') %}
        {% set item = '_tidemark_item_' ~ type | length %}
        {% set items = 'transform(' ~ value ~ ', ' ~ item ~ ' -> ' ~ tidemark._json_value(item, type[6:-1]) ~ ')' %}
        {{ return("concat('[', array_join(" ~ items ~ ", ','), ']')") }}
    {% endif %}
    {{ return(tidemark._spark_json(value) if type == 'binary' or '<' in type else none) }}
{% endmacro %}


{#
    Spark reads a number with a fraction as a double, which would round it. So each such number first becomes a string
    between two marks, which _spark_json_field takes off again. The mark, U+FDD0, is reserved for uses like this.
#}
{% macro _spark_json_object(text) %}
    {% set other_tokens = '(?:"(?:[^"\\\\]++|\\\\.)*+"|[^-"0-9]++|-?[0-9]++(?![.eE]))*+' %}
    {% set next_fraction = tidemark._literal('\\G(' ~ other_tokens ~ ')(-?[0-9][-+.eE0-9]*+)') %}
    {% set marked = 'regexp_replace(' ~ text ~ ', ' ~ next_fraction ~ ", '$1\"\\uFDD0$2\\uFDD0\"')" %}
    {{ return('from_json(' ~ marked ~ ", 'map<string, string>')") }}
{% endmacro %}


{% macro _spark_json_field(object, name) %}
    {{ return(
        'regexp_replace(try_element_at(' ~ object ~ ', ' ~ name ~ "), '\"?\\uFDD0([-+.eE0-9]+)\\uFDD0\"?', '$1')"
    ) }}
{% endmacro %}
