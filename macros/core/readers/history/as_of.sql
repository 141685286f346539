{# A condition: the belief `alias` is a live row at both times. None means the latest. #}
{% macro _holds_at(alias, valid_at, known_at) -%}
    not {{ alias }}._tidemark_deleted
    {%- for prefix, at in [('_tidemark_valid', valid_at), ('dbt_valid', known_at)] %}
        {%- set start, end = alias ~ '.' ~ prefix ~ '_from', alias ~ '.' ~ prefix ~ '_to' %}
        {%- if at is none %}
        and {{ end }} is null
        {%- else %}
        and {{ start }} <= {{ tidemark._any_time_as_utc(at) }}
        and ({{ end }} is null or {{ end }} > {{ tidemark._any_time_as_utc(at) }})
        {%- endif %}
    {%- endfor %}
{%- endmacro %}


{# Before the horizon a snapshot has only some of its rows. A time can be checked here if it is a literal. #}
{% macro _require_kept(history, times) %}
    {% for time in times if time is string and tidemark._is_stored(history)
        and tidemark._full_match("(?i)\\s*(?:date|timestamp[a-z ]*)?\\s*'\\d{4}-[^']*'\\s*", time) %}
        {% set snapshot = tidemark._node_behind(history) %}
        {% for node in (tidemark._parents(snapshot) if snapshot and tidemark._is_follower(snapshot) else []) %}
            {% set stream = tidemark._open_for_reading(tidemark._relation_of(node)) %}
            {% set pruning = stream and tidemark._last_pruning(stream, tidemark._state(stream)) %}
            {% if pruning and tidemark._value('select ' ~ tidemark._any_time_as_utc(time) ~ ' < '
                ~ tidemark._literal(pruning.pruned_before, tidemark._type('timestamp'))) %}
                {% do tidemark._fail(stream.subject, 'its history before ' ~ pruning.pruned_before
                    ~ ' has been pruned, so its rows at ' ~ time ~ ' are no longer known. Ask for a later time.') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
