{# A value without the white space around it, no-break spaces included. #}
{% macro _trimmed(column) %}
    {% set spaces = "' ' || chr(9) || chr(10) || chr(13) || chr(160)" %}
    {{ return(tidemark._sql('trimmed', tidemark._cast(column, 'text'), spaces)) }}
{% endmacro %}


{#
    Two select items: `value`, and the problem that makes the row invalid where there is text but no value. One item
    cannot name another, so the second repeats `value`, and every character saved in it counts twice.
#}
{% macro _checked_cast(column, alias, nulls, value, expected) %}
    {% set quote = tidemark._engine().quote %}
    {% if alias is none and column is string %}
        {% set pattern = '^(?:\\w+[.])?(\\w+|"[^"]+")$' | replace('"', quote) %}
        {% set alias = tidemark._first(modules.re.findall(pattern, column)) %}
    {% endif %}
    {% if alias is not string %}
        {% do tidemark._fail(none, "the cast of " ~ column ~ " needs a name for its result. Add alias='...'.") %}
    {% endif %}
    {% set name = alias.strip(quote) %}
    {% set is_plain = tidemark._full_match('[a-z0-9_]{1,45}', name) %}
    {% set problem = '_tidemark_invalid_' ~ (name if is_plain else local_md5(name)) %}
    {% set missing = ["''"] %}
    {% for text in tidemark._one_or_many(nulls) %}
        {% do missing.append(tidemark._literal(text)) %}
    {% endfor %}
    {% set is_present = tidemark._trimmed(column) ~ ' not in (' ~ missing | join(', ') ~ ')' %}
    {% set items %}
        case when {{ is_present }} then {{ value }} end as {{ alias }},
        case
            when {{ is_present }} and ({{ value }}) is null
                then {{ tidemark._literal(name ~ ": '") }} || {{ tidemark._cast(column, 'text') }}
                || {{ tidemark._literal("' is not " ~ expected) }}
        end as {{ problem }} {{ tidemark._marker('invalid', {'column': problem}) }}
    {% endset %}
    {{ return(items | trim) }}
{% endmacro %}


{% macro _one_or_many(values) %}
    {{ return([] if values is none else [values] if values is string or values is not iterable else values | list) }}
{% endmacro %}
