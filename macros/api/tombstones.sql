{% macro tombstones(stream) %}
    {% set opened = tidemark._open_for_reading(stream) %}
    {{ return(
        tidemark._filtered_like(stream, 'select * from ' ~ tidemark._tombstones(opened) ~ ' as tombstone') if opened
        else '(select * from ' ~ stream ~ ' where _tidemark_deleted)'
    ) }}
{% endmacro %}
