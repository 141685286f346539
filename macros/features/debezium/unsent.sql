{#
    How Debezium spells `marker`, which means "not sent", in a column of each type: the `texts`, and a pattern for the
    `nested` ones, as JSON without its quotes and spaces.
#}
{% macro _debezium_unsent_spellings(marker) %}
    {% set bytes, hash = tidemark._bytes(marker), local_md5(marker) %}
    {% set uuid = [
        hash[:8], hash[8:12], '3' ~ hash[13:16], '89ab'[hash[16] | int(base=16) % 4] ~ hash[17:20], hash[20:],
    ] | join('-') %}
    {% set binary = tidemark._base64(bytes) %}
    {% set text = modules.re.escape(marker | replace(' ', '')) %}

    {# An array of numbers has an element for each byte. Decimals are known by the first three, and by their count. #}
    {% set decimals, rest = [], bytes[3:] | length %}
    {% for scale in range(13) %}
        {% set elements = [] %}
        {% for byte in bytes[:3] %}
            {% set number, signed = byte * 10 ** scale, [] %}
            {% for place in range(7, -1, -1) if place == 0 or 2 * number >= 256 ** place %}
                {% do signed.append(number // 256 ** place % 256) %}
            {% endfor %}
            {% do elements.append(tidemark._base64(signed)) %}
        {% endfor %}
        {% do decimals.append(modules.re.escape(elements | join(','))) %}
        {% if scale == 0 %}
            {% set structs = '{scale:0,value:' ~ elements | join('},{scale:0,value:') ~ '}' %}
            {% do decimals.append(modules.re.escape(structs) ~ '(?:,[^,]+){' ~ rest ~ '}') %}
        {% endif %}
    {% endfor %}
    {% set arrays = [
        text, modules.re.escape(binary), uuid, bytes | join(','), bytes | join('.0,') ~ '.0',
        '(?:' ~ decimals | join('|') ~ ')(?:,[^,]+){' ~ rest ~ '}',
    ] %}
    {{ return({
        'texts': [marker, binary],
        'nested': '\\[(?:' ~ arrays | join('|') ~ ')\\]|\\{' ~ text ~ ':' ~ text ~ '\\}',
    }) }}
{% endmacro %}


{# The field `name` of the event's new row, as text. Every spelling of "not sent" becomes the marker. #}
{% macro _debezium_sent_text(feed, name) -%}
    {%- set text, before = tidemark._json_field('_after', name), tidemark._json_field('_before', name) -%}
    {%- set bare = 'translate(substr(' ~ text ~ ', 1, 4000), ' ~ tidemark._literal('" \n\r\t') ~ ", '')" -%}
    case
        when {{ text }} in ({% for spelling in feed.unsent.texts %}{{ ', ' if not loop.first }}
            {{- tidemark._literal(spelling) }}{% endfor %})
            or (substr({{ text }}, 1, 1) in ('[', '{') and {{ tidemark._matches(bare, feed.unsent.nested) }})
            -- An empty value in the old row is a filler: only a large one is ever left out.
            then case
                when {{ before }} not in ({{ text }}, '', '[]', '{}') then {{ before }}
                else {{ tidemark._literal(feed.unavailable) }}
            end
        else {{ text }}
    end
{%- endmacro %}


{% macro _base64(bytes) %}
    {% set alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/' %}
    {% set letters = [] %}
    {% for three in bytes | batch(3) %}
        {% set first, second, third = (three | list + [0, 0])[:3] %}
        {% for place in [64 ** 3, 64 ** 2, 64, 1][:three | length + 1] %}
            {% do letters.append(alphabet[(first * 65536 + second * 256 + third) // place % 64]) %}
        {% endfor %}
    {% endfor %}
    {{ return(letters | join ~ '=' * ((4 - letters | length % 4) % 4)) }}
{% endmacro %}
