{% macro active(stream) -%}
    {%- if execute and not tidemark._is_stored(stream) -%}
        {{ tidemark._live_fixture(stream) }}
    {%- else -%}
        (select * from {{ stream }} where not _tidemark_deleted)
    {%- endif -%}
{%- endmacro %}
