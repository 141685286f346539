{% macro erase(
    stream, by, note, keys=none, where=none, readmit=false, dry_run=false, drop_history=false, cleared=none
) %}
    {% set facts = tidemark._erase_or_readmit(stream, by, note, keys, where, readmit, dry_run, drop_history, cleared) %}
    {% if facts.get('left') and not dry_run %}
        {% do tidemark._fail(facts.stream, 'the rows are erased, but these may still have them:\n  '
            ~ facts.left | join('\n  ')) %}
    {% endif %}
    {{ return(facts) }}
{% endmacro %}
