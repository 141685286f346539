{% macro resolve(stream, decision, by, note, as_change=false, batch=none, dry_run=false) %}
    {% set stream = tidemark._open_stream(stream, lock='exclusive') %}
    {% set signature = tidemark._signature(stream, by, note) %}
    {{ return(
        (decision == 'wait' and batch is none and not as_change and tidemark._acknowledge(stream, signature, dry_run))
        or tidemark._decide(stream, signature, decision, as_change, batch, dry_run)
    ) }}
{% endmacro %}
