{# Casts that cannot fail, and the regular expressions that they rest on. #}

{#
    `text` as `type`, or NULL where it will not cast. Every engine reads the same spellings: those of _spelling.
    A time without an offset is UTC. As in any cast, a fraction is rounded to the type's scale. A type with no
    spelling, such as json, an enum or an array, gets the engine's own cast, which on PostgreSQL fails on a bad value.
#}
{% macro _try_cast(text, type) %}
    {% set text = tidemark._cast(text, 'text') %}
    {% set kind = tidemark._column('', type).kind %}
    {% if kind == 'text' %}
        {% set longest = modules.re.findall('\\d+', type) %}
        {{ return('case when length(' ~ text ~ ') <= ' ~ longest[0] ~ ' then ' ~ text ~ ' end' if longest else text) }}
    {% endif %}
    {% if kind in ('timestamp', 'zoned') %}
        {% set instant %}
            case
                when {{ tidemark._matches(text, tidemark._spelling('zoned')) }}
                    then {{ tidemark._without_zone(tidemark._sql('try_cast', text, tidemark._type('zoned'))) }}
                when {{ tidemark._matches(text, tidemark._spelling('timestamp')) }}
                    then {{ tidemark._sql('try_cast', text, tidemark._type('timestamp')) }}
            end
        {%- endset %}
        {% set instant = tidemark._sql('with_zone', '(' ~ instant | trim ~ ')')
            if kind == 'zoned' else instant | trim %}
        {# An engine's own `timestamp` may be zoned. #}
        {{ return(tidemark._cast(instant, kind if type in tidemark._engine().types else type)) }}
    {% endif %}
    {% set spelling = tidemark._spelling(kind) or tidemark._spelling(type | lower
        | replace(' without time zone', '')) %}
    {% set cast = tidemark._sql('try_cast', text, type) %}
    {{ return('case when ' ~ tidemark._matches(text, spelling) ~ ' then ' ~ cast ~ ' end' if spelling else cast) }}
{% endmacro %}


{# Well spelled `text` as a date, time or exact number, or NULL if it is out of range. It names `text` only once. #}
{% macro _try_cast_once(text, type) %}
    {{ return(tidemark._sql('try_cast_once', text, type) or tidemark._sql('try_cast', text, type)) }}
{% endmacro %}


{# The pattern of the days that exist, so that 31 February never reaches a cast. `zero` leads a single digit. #}
{% macro _calendar(zero) %}
    {% set year = '(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])' %}
    {% set fourth = '(?:0[48]|[2468][048]|[13579][26])' %}
    {% set day = '(?:(?:_[1-9]|1[0-2])-(?:_[1-9]|1[0-9]|2[0-8])|(?:_[13-9]|1[0-2])-(?:29|30)|(?:_[13578]|1[02])-31)' %}
    {% set date = '(?:' ~ year ~ '-' ~ day ~ '|(?:[0-9]{2}' ~ fourth ~ '|' ~ fourth ~ '00)-_2-29)' %}
    {{ return(date | replace('_', zero)) }}
{% endmacro %}


{# The pattern of a kind of value. #}
{% macro _spelling(kind) %}
    {% set date = tidemark._calendar('0') %}
    {% set time = '(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,9})?' %}
    {{ return({
        'integer': '[+-]?[0-9]+',
        'number': '[+-]?(?:[0-9]+(?:[.][0-9]*)?|[.][0-9]+)(?:[eE][+-]?[0-9]{1,3})?',
        'boolean': '[Tt](?:rue|RUE)?|[Ff](?:alse|ALSE)?|[01]',
        'date': date,
        'time': time,
        'timestamp': date ~ '(?:[T ]' ~ time ~ ')?',
        'zoned': date ~ '[T ]' ~ time ~ '(?:Z|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)',
        'uuid': '[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}',
    }.get(kind)) }}
{% endmacro %}


{# Whether all of `text` matches. Patterns keep to the syntax that POSIX, RE2 and Java share. #}
{% macro _matches(text, pattern) %}
    {% set whole = '^(?:' ~ pattern ~ ')' ~ tidemark._engine().pattern_end %}
    {{ return(tidemark._sql('matches', text, tidemark._literal(whole))) }}
{% endmacro %}


{# `text` if all of it matches, and otherwise NULL or empty text. The pattern must capture no group. #}
{% macro _if_matches(text, pattern) %}
    {% set whole = '^(?:' ~ pattern ~ ')' ~ tidemark._engine().pattern_end %}
    {{ return(tidemark._sql('matched', text, '\n' ~ tidemark._literal(whole))) }}
{% endmacro %}


{# `text` after each (pattern, replacement) in turn. A pattern must not match twice. Groups are \1 to \9. #}
{% macro _rewritten(text, rules) %}
    {% set result = namespace(sql=text) %}
    {% for rule in rules %}
        {% set pattern, replacement = tidemark._sql('rewrite_rule', rule[0], rule[1]) or rule %}
        {% set result.sql = 'regexp_replace(' ~ result.sql ~ ',\n' ~ tidemark._literal(pattern) ~ ', '
            ~ tidemark._literal(replacement | replace('\\', tidemark._engine().group_mark)) ~ ')' %}
    {% endfor %}
    {{ return(result.sql) }}
{% endmacro %}


{# The pattern of a date that the engine's cast reads rightly, or makes NULL. Some would read a year 0. #}
{% macro _iso_date_pattern() %}
    {{ return(tidemark._sql('castable_dates', '0?')
        or '(?:[1-9]\\d{3}|0[1-9]\\d\\d|00[1-9]\\d|000[1-9])-\\d\\d?-\\d\\d?') }}
{% endmacro %}
