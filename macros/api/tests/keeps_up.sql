{% test keeps_up(model, max_lag_rows=none, max_idle=none) %}
    {% set stream = tidemark._stream_under_test(model) %}
    {% set idle_seconds = tidemark._seconds(max_idle) %}

    {% if not stream %}
        {{ tidemark._nothing_to_test() }}
    {% elif (max_lag_rows, max_idle) == (none, none) or (max_idle is not none and idle_seconds is none)
        or (max_lag_rows is not none and max_lag_rows is not integer) %}
        {% do tidemark._fail(
            stream.subject, "keeps_up needs max_lag_rows, a whole number, or max_idle, text such as '2 hours'."
        ) %}
    {% else %}
        select status.state, status.held_rows, source.lag_rows, status.checkpoint_moved_at
        from {{ tidemark.status(model) }} as status
        cross join ({{ tidemark._lag(stream, tidemark._state(stream)) }}) as source
        where
            false
            {%- if max_lag_rows is not none %}
            or status.held_rows + source.lag_rows > {{ max_lag_rows }}
            {%- endif %}
            {%- if max_idle is not none %}
            or status.checkpoint_moved_at is null
            or status.checkpoint_moved_at
                < {{ tidemark._sql('later', tidemark._sql('clock'), -idle_seconds, 'second') }}
            {%- endif %}
    {% endif %}
{% endtest %}
