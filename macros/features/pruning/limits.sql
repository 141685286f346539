{# Who still needs the journal: each with the first such `batch`, its `time`, and in words `why`, and the `fix`. #}
{% macro _limits_of_pruning(stream, state) %}
    {% set needs, limits = [], [] %}
    {# A derived model with no progress reads the table, and a new snapshot the whole journal. #}
    {% for follower in tidemark._followers(stream) if follower.batch is not none or follower.kind == 'snapshot' %}
        {% do needs.append(('batch > ' ~ (follower.batch or 0), follower.name ~ ' has not reached', 'Run it first')) %}
    {% endfor %}
    {% do tidemark._lock(tidemark._outbox(stream).subscribers) %}
    {% for subscriber in tidemark._subscribers(stream) if not subscriber.is_lost %}
        {% do needs.append((
            'batch > ' ~ subscriber.queued_batch, 'the subscriber ' ~ subscriber.name ~ ' has not reached',
            'Deliver to it first'
        )) %}
    {% endfor %}
    {% set gates = stream.settings.gates %}
    {% if gates.max_reversal_ratio is not false %}
        {# The gate goes by the extracts' own times, which may lie far in the past. #}
        {% set now = tidemark._literal(state.now, tidemark._type('timestamp')) %}
        {% set newest = '(select coalesce(max(copy_at), ' ~ now ~ ') from ' ~ stream.ledger ~ ')' %}
        {% do needs.append((
            'batch > (' ~ tidemark._first_load(stream) ~ ') and coalesce(copy_at, recorded_at) >= '
                ~ tidemark._sql('later', newest, -gates.reversal_days, 'day'),
            'the gate max_reversal_ratio looks back ' ~ tidemark._count(gates.reversal_days, 'day') ~ ', to',
            'Lower gates.reversal_days'
        )) %}
    {% endif %}

    {% for condition, why, fix in needs %}
        {% set first = tidemark._row(
            'select min(batch) as batch, ' ~ tidemark._time_text('min(recorded_at)') ~ ' as recorded_at from '
                ~ stream.ledger ~ ' where ' ~ tidemark._entries_written() ~ ' > 0 and ' ~ condition,
            'Find the first batch that is still needed.'
        ) %}
        {% do limits.append({'batch': first.batch, 'time': first.recorded_at, 'why': why, 'fix': fix}) if first.batch %}
    {% endfor %}
    {{ return(limits | sort(attribute='time')) }}
{% endmacro %}
