{#
    A model is compiled before it runs, so a macro in it cannot know what the run will find. It leaves a marker, a
    comment that holds JSON, and the materialization or a hook reads it back from the compiled SQL.
#}

{% macro _marker(kind, facts) %}
    {# Escaped so that no text in it can end the comment. #}
    {{ return('/* tidemark:' ~ kind ~ ' ' ~ tidemark._json(facts) | replace('*', '\\u002a') ~ ' */') }}
{% endmacro %}


{# Each marker's facts, with its own text as `marker`. #}
{% macro _markers(kind, sql) %}
    {% set markers = [] %}
    {% for text, facts in modules.re.findall('(/\\* tidemark:' ~ kind ~ ' ([^*]*) \\*/)', sql) %}
        {% do markers.append(dict(fromjson(facts), marker=text)) %}
    {% endfor %}
    {{ return(markers) }}
{% endmacro %}
