{# Snowflake's regular expressions are those of POSIX, in which every group captures, and a set has no \d. #}

{% macro _snowflake_matches(text, literal) %}
    {{ return('(regexp_instr(' ~ text ~ ', ' ~ tidemark._snowflake_pattern(literal) ~ ') > 0)') }}
{% endmacro %}


{% macro _snowflake_matched(text, literal) %}
    {{ return('regexp_substr(' ~ text ~ ', ' ~ tidemark._snowflake_pattern(literal) ~ ')') }}
{% endmacro %}


{# It takes a pattern, or the literal of one. #}
{% macro _snowflake_pattern(pattern) %}
    {{ return(modules.re.sub('(\\[\\^?)\\\\+d', '\\g<1>0-9', pattern) | replace('(?:', '(')) }}
{% endmacro %}


{# The replacement gets the numbers that its groups have once all groups count. #}
{% macro _snowflake_rewrite_rule(pattern, replacement) %}
    {% set numbers, parts = [0], [] %}
    {% for opening in modules.re.findall('\\\\.|\\[[^\\]]+\\]|[(](?:[?]:)?', pattern) if opening.startswith('(') %}
        {% do numbers.append(loop.index) if opening == '(' %}
    {% endfor %}
    {% for part in modules.re.split('\\\\([1-9])', replacement) %}
        {% do parts.append('\\' ~ numbers[part | int] if loop.index is even else part) %}
    {% endfor %}
    {{ return((tidemark._snowflake_pattern(pattern), parts | join)) }}
{% endmacro %}
