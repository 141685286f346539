{% macro prune(stream, by, note, before, dry_run=false) %}
    {% set landed = tidemark._landed_table(stream) if stream is string else none %}
    {% set opened = {'subject': stream} if landed else tidemark._open_stream(stream, lock='exclusive') %}
    {% set signature = tidemark._signature(opened, by, note) %}
    {{ return(
        tidemark._prune_landed(landed, signature, before | string, dry_run) if landed
        else tidemark._prune(opened, signature, before | string, dry_run)
    ) }}
{% endmacro %}
