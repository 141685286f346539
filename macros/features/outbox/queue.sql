{# Queues the subscriber's next batches, at most up to `up_to`. Returns whether there were any. #}
{% macro _queue_next_batches(stream, subscriber, up_to) %}
    {% set written = tidemark._entries_written() %}
    {# Many small batches are worked through together, and a large one alone. #}
    {% set next_batches %}
        select max(batch) as batch, sum(entries) as entries
        from (
            select batch, {{ written }} as entries, sum({{ written }}) over (order by batch) as total
            from {{ stream.ledger }}
            where batch > {{ subscriber.queued_batch }} and batch <= {{ [up_to, subscriber.queued_batch + 100] | min }}
        ) as batches
        where total <= 100000 or batch = {{ subscriber.queued_batch + 1 }}
    {% endset %}
    {% set next = tidemark._row(next_batches) %}
    {% if next.batch is none %}
        {{ return(false) }}
    {% endif %}

    {% do tidemark._plan_for(next.entries) %}
    {% do tidemark._enqueue(stream, subscriber, tidemark._events(stream, subscriber.queued_batch, next.batch), {
        'queued_batch': next.batch,
        'queued_batch_at': '(select recorded_at from ' ~ stream.ledger ~ ' where batch = ' ~ next.batch ~ ')',
    }) %}
    {% do subscriber.update({'queued_batch': next.batch}) %}
    {% do tidemark._forget_erasures(stream) %}
    {{ return(true) }}
{% endmacro %}


{# Forgets the erased keys that every subscriber has been queued, or `all` of them. #}
{% macro _forget_erasures(stream, all=false) %}
    {% set outbox = tidemark._outbox(stream) %}
    {% set is_queued = '_tidemark_batch <= coalesce((select min(queued_batch) from ' ~ outbox.subscribers
        ~ '), _tidemark_batch)' %}
    {% do tidemark._execute('delete from ' ~ outbox.erasures ~ ' where ' ~ ('true' if all else is_queued))
        if tidemark._columns_of(outbox.erasures) %}
{% endmacro %}


{#
    Appends `events`, whose ordinals run from 1, to the subscriber's queue, and returns how many. They count only once
    the subscriber's row says so, which also takes the `progress` that they stand for.
#}
{% macro _enqueue(stream, subscriber, events, progress={}) %}
    {% set queue, before = tidemark._outbox(stream).queue, subscriber.queued %}
    {% set own = queue ~ ' where ' ~ tidemark._of_subscriber(subscriber.name) ~ ' and ordinal > ' ~ before %}
    {# An interrupted attempt may have left some. #}
    {% do tidemark._execute('delete from ' ~ own) %}
    {% set rows %}
        select
            {{ tidemark._literal(subscriber.name) }}, {{ before }} + ordinal,
            batch, id, event_key, recorded_at, event, length(event)
        from (
            {{ events }}
        ) as event_rows
    {% endset %}
    {% do tidemark._execute(tidemark._insert(queue, tidemark._queue_columns(), rows)) %}

    {% set last = tidemark._value('select max(ordinal) from ' ~ own) or before %}
    {% do tidemark._update_subscriber(stream, subscriber.name, dict(progress, queued=last)) %}
    {% do subscriber.update({'queued': last}) %}
    {{ return(last - before) }}
{% endmacro %}


{#
    Part of a reset, after its row in the ledger. Each subscriber is queued what it has yet to get, and then a delete
    for every live row, so that it starts over as the stream does.
#}
{% macro _start_subscribers_over(stream, stored) %}
    {% do tidemark._lock(tidemark._outbox(stream).subscribers) %}
    {% set subscribers = tidemark._subscribers(stream) | rejectattr('is_lost') | list %}
    {% set layout = tidemark._stored_layout(stream) %}
    {% if not (subscribers and layout and stored.journal) %}
        {{ return(none) }}
    {% endif %}

    {% set old = tidemark._as_stored(stream, stored) %}
    {% set reset_batch = tidemark._state(stream).batch %}
    {% set deletes = tidemark._as_events(old, tidemark._changes_of_reset(old, reset_batch)) %}
    {% for subscriber in subscribers %}
        {% for _ in range(100000) if subscriber.queued_batch < reset_batch %}
            {% do tidemark._queue_next_batches(old, subscriber, reset_batch) %}
        {% endfor %}
        {% do tidemark._enqueue(old, subscriber, deletes, {'queued_batch': 0, 'queued_batch_at': 'null'}) %}
    {% endfor %}
    {% do tidemark._forget_erasures(stream, all=true) %}
{% endmacro %}
