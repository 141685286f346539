{% macro follow(stream, on=none) %}
    {% set groups = none if on is none
        else tidemark._groups(on, 'follow takes, in `on`, the columns by which a change reaches the model') %}
    {% set input = tidemark._find_stream(stream).node.unique_id if tidemark._is_stored(stream) else none %}
    {% set marker = tidemark._following_marker(
        'follow', stream, {'groups': groups, 'input': input, 'relation': stream | string}
    ) %}
    {{ return(tidemark._call('follow', stream, groups, tidemark._live_rows(stream, 'true ' ~ marker))) }}
{% endmacro %}
