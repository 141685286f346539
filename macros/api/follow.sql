{% macro follow(stream, on=none, cursor=none) %}
    {% set groups = none if on is none
        else tidemark._groups(on, 'follow takes, in `on`, the columns by which a change reaches the model') %}
    {% set facts = dict(tidemark._facts_of_followed('follow', stream, cursor), groups=groups) %}
    {% set condition = 'true ' ~ tidemark._following_marker('follow', stream, facts) %}
    {% set rows = '(select * from ' ~ stream ~ ' where ' ~ condition ~ ')' if cursor
        else tidemark._live_rows(stream, condition) %}
    {{ return(tidemark._call('follow', stream, groups, rows)) }}
{% endmacro %}
