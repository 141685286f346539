{% macro restore_values(stream, skip_unfit=false, dry_run=false) %}
    {{ return(tidemark._restore_values(tidemark._open_stream(stream, lock='exclusive'), skip_unfit, dry_run)) }}
{% endmacro %}
