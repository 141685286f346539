{% macro erase(stream, by, note, keys=none, where=none, readmit=false, dry_run=false) %}
    {% set keys = [] if keys is none else [keys] if keys is string or keys is number else keys %}
    {% set landed = tidemark._landed_table(stream) if stream is string else none %}
    {% set declared = {'subject': stream} if landed else tidemark._find_stream(stream) %}
    {% set signature = tidemark._signature(declared, by, note) %}
    {% if (keys and where) or not (keys or (where and not readmit)) %}
        {% do tidemark._fail(declared.subject, 'give ' ~ ('the keys to readmit.' if readmit else 'keys or where.')) %}
    {% endif %}
    {{ return(
        tidemark._erase_landed(landed, signature, where, dry_run) if landed
        else tidemark._readmit(tidemark._open_stream(stream, lock='exclusive'), signature, keys, dry_run) if readmit
        else tidemark._erase(declared, signature, keys, where, dry_run)
    ) }}
{% endmacro %}
