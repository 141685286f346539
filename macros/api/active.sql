{% macro active(stream) -%}
    (select * from {{ stream }}{{ ' where not _tidemark_deleted' if tidemark._is_stored(stream) }})
{%- endmacro %}
