{# Noticing that a source has started over, behind the checkpoint. #}
{% macro _rewinds() %}
    {{ return({'steps': {'find_unread': tidemark._find_unread}}) }}
{% endmacro %}


{% macro _find_unread(stream, state, bound) %}
    {% set find = tidemark._unread_changes if stream.version else tidemark._unread_extract %}
    {{ return(
        (stream.cursor[0].kind == 'text' and tidemark._misordered_text(stream, state, bound))
        or (state.checkpoint is not none and find(stream, state, bound))
    ) }}
{% endmacro %}
