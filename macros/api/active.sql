{% macro active(stream) -%}
    (select * from {{ stream }} where not _tidemark_deleted)
{%- endmacro %}
