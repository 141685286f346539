{#
    Pruning leaves each key its floor: the highest entry that stood at the horizon, and was valid by then. What lay
    below that has gone.
#}

{# The ledger row of the last pruning, or none. #}
{% macro _last_pruning(stream, state) %}
    {% set newest = 'select max(batch) from ' ~ stream.ledger ~ " where outcome = 'pruned'" %}
    {{ return(none if state.horizon is none else tidemark._ledger_rows(stream, 'batch = (' ~ newest ~ ')')[0]) }}
{% endmacro %}


{# Its `time`, as a literal, and the last `batch` before that. #}
{% macro _horizon(stream, state) %}
    {% set pruning = tidemark._last_pruning(stream, state) %}
    {{ return({
        'batch': pruning.refers_to, 'time': tidemark._literal(pruning.pruned_before, tidemark._type('timestamp')),
    }) }}
{% endmacro %}


{# A query for the entries of `keys` that outrank all below them from the horizon on. #}
{% macro _floors(stream, horizon, keys) -%}
    select * from ({{ tidemark._entries(stream, keys) }}) as entry
    where _tidemark_batch <= {{ horizon.batch }} and _tidemark_valid_from <= {{ horizon.time }}
{%- endmacro %}


{# `need` is what cannot be done, in words that follow "so". #}
{% macro _require_unpruned(stream, batch, need) %}
    {% set state = tidemark._state(stream) %}
    {% if batch < (state.horizon or 0) %}
        {% do tidemark._fail(stream.subject, 'it has been pruned up to batch ' ~ state.horizon ~ ', the last before '
            ~ tidemark._last_pruning(stream, state).pruned_before ~ ', so ' ~ need) %}
    {% endif %}
{% endmacro %}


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
