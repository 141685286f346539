{# These work on text, since the type JSON would round a long number. #}

{% macro _bigquery_json_path(name) %}
    {{ return(tidemark._literal('$."' ~ name | replace('"', '\\"') ~ '"')) }}
{% endmacro %}


{% macro _bigquery_json_of_nested(value, type) %}
    {{ return('to_json_string(' ~ value ~ ')' if modules.re.search('(?i)^(array|struct|json|bytes)', type) else none) }}
{% endmacro %}


{# A path must be a constant, so the members are found by a pattern. Tidemark's own objects nest three deep at most. #}
{% macro _bigquery_json_members(text, from, kept) -%}
    {%- set string, inside = '"(?:[^"\\\\]|\\\\.)*"', namespace(pattern='') -%}
    {%- for depth in range(3) -%}
        {%- set inside.pattern = '|[\\[{](?:' ~ string ~ '|[^"\\[\\]{}]' ~ inside.pattern ~ ')*[\\]}]' -%}
    {%- endfor -%}
    {%- set name = string ~ '\\s*:\\s*' -%}
    {%- set member = tidemark._literal(name ~ '(?:' ~ string ~ inside.pattern ~ '|[^,}\\s]+)') -%}
    {%- set value = "'[' || regexp_replace(pair, " ~ tidemark._literal('^' ~ name) ~ ", '') || ']'" -%}
    select
        {{ kept }}json_value('[' || regexp_extract(pair, {{ tidemark._literal(string) }}) || ']', '$[0]')
            as _tidemark_name,
        {{ tidemark._sql('json_field', value, "'$[0]'") }} as _tidemark_member
    from {{ from }}
    cross join unnest(regexp_extract_all({{ text }}, {{ member }})) as pair
{%- endmacro %}
