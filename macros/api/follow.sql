{% macro follow(stream, on) %}
    {% set groups = tidemark._groups(on, 'follow takes, in `on`, the columns by which a change reaches the model') %}
    {% set input = tidemark._find_stream(stream).node.unique_id if tidemark._is_stored(stream) else none %}
    {% set marker = tidemark._following_marker(
        'follow', stream, {'groups': groups, 'input': input, 'relation': stream | string}
    ) %}
    {{ return(tidemark._live_rows(stream, 'true ' ~ marker)) }}
{% endmacro %}
