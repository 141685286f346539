{# What the Jinja of dbt 1 and of dbt 2 do differently. Each macro here gives the same on both. #}

{# A dict that lasts while a node runs, its hooks included. dbt 2's context is fixed, but its graph is not. #}
{% macro _memory() %}
    {% if dbt_version < '2' %}
        {{ return(context) }}
    {% endif %}
    {{ return(graph.setdefault('_tidemark_' ~ (model.unique_id if model), {}) if execute else {}) }}
{% endmacro %}


{% macro _first(items) %}
    {{ return((items | list or [none])[0]) }}
{% endmacro %}


{# `template` with each {0}, {1} and so on replaced. dbt 2's own `format` would replace those in `values` too. #}
{% macro _fill(template, values) %}
    {% if dbt_version < '2' %}
        {{ return(template.format(*values)) }}
    {% endif %}
    {% set parts = [] %}
    {% for part in modules.re.split('[{]([0-9])[}]', template) %}
        {% do parts.append(values[part | int] if loop.index is even else part) %}
    {% endfor %}
    {{ return(parts | join) }}
{% endmacro %}


{# If `pattern` matches all of `text`: a list of that, and of each group's text, which is empty if unused. Else none. #}
{% macro _full_match(pattern, text) %}
    {% set found = modules.re.fullmatch(pattern, text) if dbt_version < '2'
        else modules.re.search('^(?:' ~ pattern ~ ')$', text) %}
    {{ return([text] + found.groups() | map('default', '', true) | list if found else none) }}
{% endmacro %}


{# A text in UTF-8, as a list of numbers. #}
{% macro _bytes(text) %}
    {{ return(text.encode() | list if dbt_version < '2' else tidemark._bytes_on_dbt_2(text)) }}
{% endmacro %}


{% macro _bytes_on_dbt_2(text) %}
    {# From 45 on, as far as urlencode leaves any as they are. #}
    {% set ascii = '-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~' | list %}
    {% set bytes = [] %}
    {% for byte in modules.re.findall('%..|.', text | urlencode) %}
        {% do bytes.append(byte[1:] | int(base=16) if byte[1:] else 45 + ascii.index(byte)) %}
    {% endfor %}
    {{ return(bytes) }}
{% endmacro %}


{# JSON to store, hash or compare. It is spelled as by dbt 1, which keeps the order of keys and writes only ASCII. #}
{% macro _json(value, sort_keys=false) %}
    {{ return(tojson(value, sort_keys=sort_keys) if dbt_version < '2' else tidemark._json_on_dbt_2(value, sort_keys)) }}
{% endmacro %}


{% macro _json_on_dbt_2(value, sort_keys) %}
    {% set parts = [] %}
    {% if value is mapping %}
        {% for key in (value.keys() | sort(case_sensitive=true) if sort_keys else value.keys()) %}
            {% do parts.append(tidemark._json(key | string) ~ ': ' ~ tidemark._json(value[key], sort_keys)) %}
        {% endfor %}
        {{ return('{' ~ parts | join(', ') ~ '}') }}
    {% elif value is sequence %}
        {% for item in value %}
            {% do parts.append(tidemark._json(item, sort_keys)) %}
        {% endfor %}
        {{ return('[' ~ parts | join(', ') ~ ']') }}
    {% endif %}
    {% for part in modules.re.split('([^ -~])', tojson(value)) %}
        {% do parts.append(tidemark._json_escape(part) if loop.index is even else part) %}
    {% endfor %}
    {{ return(parts | join) }}
{% endmacro %}


{# A character as one \uXXXX, or as two. #}
{% macro _json_escape(character) %}
    {% set bytes = tidemark._bytes(character) %}
    {% set code = namespace(point=bytes[0] % [128, 32, 16, 8][bytes | length - 1], text='') %}
    {% for byte in bytes[1:] %}
        {% set code.point = code.point * 64 + byte % 64 %}
    {% endfor %}
    {% set beyond = code.point - 65536 %}
    {% for unit in ([code.point] if beyond < 0 else [55296 + beyond // 1024, 56320 + beyond % 1024]) %}
        {% set code.text = code.text ~ '\\u' %}
        {% for place in [4096, 256, 16, 1] %}
            {% set code.text = code.text ~ '0123456789abcdef'[unit // place % 16] %}
        {% endfor %}
    {% endfor %}
    {{ return(code.text) }}
{% endmacro %}


{# Whether dbt was given --sample. dbt 2 tells that only by its command line. #}
{% macro _is_sampled() %}
    {{ return(invocation_args_dict.get('sample') if dbt_version < '2'
        else modules.re.search(' --sample[ =]', invocation_args_dict.invocation_command) is not none) }}
{% endmacro %}


{# dbt 2 reads a node's SQL with a parser of its own, which does not know `collate` and would warn of it. #}
{% macro _skip_static_analysis() %}
    {% do config(static_analysis='off') if dbt_version >= '2' and not execute %}
{% endmacro %}
