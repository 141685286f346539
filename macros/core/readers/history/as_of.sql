{# A condition: the belief `alias` is a live row at both times. None means the latest. #}
{% macro _holds_at(alias, valid_at, known_at) -%}
    not {{ alias }}._tidemark_deleted
    {%- for prefix, at in [('_tidemark_valid', valid_at), ('dbt_valid', known_at)] %}
        {%- set start, end = alias ~ '.' ~ prefix ~ '_from', alias ~ '.' ~ prefix ~ '_to' %}
        {%- if at is none %}
        and {{ end }} is null
        {%- else %}
        and {{ start }} <= {{ tidemark._any_time_as_utc(at) }}
        and ({{ end }} is null or {{ end }} > {{ tidemark._any_time_as_utc(at) }})
        {%- endif %}
    {%- endfor %}
{%- endmacro %}
