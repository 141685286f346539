{# A version that is text sorts by its characters. Where that is not the order that it spells, the older row wins. #}

{% macro _require_ordered_versions(stream, staged) %}
    {% set identity = tidemark._list(stream.identity) %}
    {% set rows %}
        select {{ identity }} from {{ staged }} where _tidemark_problem is null
        union all
        select {{ identity }} from {{ tidemark._states(stream, staged) }} as stored
    {% endset %}
    {% do tidemark._require_ordered_texts(stream, rows, stream.key) %}
{% endmacro %}


{# Stops the run if two versions sort wrongly, among those of the query `rows` that share the columns `rivals`. #}
{% macro _require_ordered_texts(stream, rows, rivals, setting='version') %}
    {% for column in stream.version if column.kind == 'text' and column not in rivals %}
        {% set shared = rivals + stream.version[:stream.version.index(column)] %}
        {% set query %}
            select low, high
            from (
                select
                    lag({{ column.sql }}) over (
                        {{ 'partition by ' ~ tidemark._list(shared) if shared }} order by {{ column.sql }}
                    ) as low,
                    {{ column.sql }} as high
                from ({{ rows }}) as versions
            ) as neighbours
            where {{ tidemark._sorts_wrongly('low', 'high') }}
            order by low, high
            limit 1
        {% endset %}
        {% set found = tidemark._row(query, 'See that the versions, which are text, sort as they read.') %}
        {% do tidemark._fail(stream.subject, 'its ' ~ setting ~ ' ' ~ column.name ~ " is text, in which '"
            ~ tidemark._shown(found.low) ~ "' comes before '" ~ tidemark._shown(found.high) ~ "' by its characters "
            ~ 'alone, so an older row could win. Cast it to a number or a time. If the stream has rows, give that '
            ~ 'column a new name, and run `tidemark migrate ' ~ stream.name ~ ' --fill "NEW_NAME=cast('
            ~ column.name ~ ' as TYPE)"`.'
        ) if found %}
    {% endfor %}
{% endmacro %}


{#
    A condition: the text `low` sorts below `high`, but does not spell an earlier version. Numbers, in decimal or
    hexadecimal, are right if the first in which the two differ is no longer in `low`.
#}
{% macro _sorts_wrongly(low, high) -%}
    {%- set iso = tidemark._iso_date_pattern() ~ '[T ](?:[01][0-9]|2[0-3])(?::[0-5][0-9]){2}(?:[.][0-9]{1,9})?'
        ~ '(?:Z|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)?' -%}
    {%- set digits, times = '0123456789ABCDEFabcdef', [] -%}
    {%- for text in [low, high] -%}
        {%- do times.append(tidemark._try_cast_once(
            tidemark._rewritten(text, [('(:[0-9]{2}:[0-9.]+)$', '\\1Z')]), tidemark._type('zoned')
        )) -%}
    {%- endfor -%}
    case
        when {{ low }} is null or {{ low }} = {{ high }} then false
        when {{ tidemark._matches('lower(' ~ low ~ ')', tidemark._never_sorted() | join('|')) }} then true
        when {{ tidemark._matches(low, iso) }} and {{ tidemark._matches(high, iso) }} then {{ times | join(' > ') }}
        when
            translate({{ low }}, '{{ digits }}', '{{ '0' * 22 }}')
            = translate({{ high }}, '{{ digits }}', '{{ '0' * 22 }}')
            -- Words, and the seconds since 1970 with a fraction.
            or {{ tidemark._matches(low ~ " || ' ' || " ~ high, '[^0-9]*|[0-9]{10}[.][0-9]+ [0-9]{10}[.][0-9]+') }}
            then false
        {%- for more in range(6) %}
        {%- set numbers = tidemark._literal('^[^X]*[X]+(?:[^X]+[X]+){0,' | replace('X', '0-9A-Fa-f') ~ more ~ '}') %}
        {%- set one, other = tidemark._sql('matched', low, numbers), tidemark._sql('matched', high, numbers) %}
        when {{ one }} <> {{ other }} then length({{ one }}) > length({{ other }})
        {%- endfor %}
        else false
    end
{%- endmacro %}


{# Lower-case text that no padding puts in order. #}
{% macro _never_sorted() %}
    {% set day_first = '[0-9]{1,2}(?:[/.-][0-9]{1,2}[/.-](?:19|20)|/[0-9]{1,2}/)[0-9]{2}(?:[^0-9].*)?' %}
    {% set named_month = '(?:.*[ /-])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /-][ 0-9].*' %}
    {% set twelve_hours, negative = '.*:[0-9.]+ ?[ap]m.*', '-[0-9.]+' %}
    {% set unordered_uuid = '[0-9a-f]{8}-[0-9a-f]{4}-[1345][0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}' %}
    {{ return([day_first, named_month, twelve_hours, negative, unordered_uuid]) }}
{% endmacro %}
