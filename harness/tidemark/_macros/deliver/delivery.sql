{# The steps of `tidemark deliver`. Each is one short transaction, so nothing is locked while a subscriber answers. #}

{# Keeps a second sender away from the subscriber. Returns what the engine's `sender_lock` does. #}
{% macro _lock_subscriber(stream, name) %}
    {% set table = tidemark._find_stream(stream).table %}
    {{ return(tidemark._command_engine().sender_lock(local_md5(tojson([table.schema, table.identifier, name])))) }}
{% endmacro %}


{# Adds the subscriber if it is new. Returns the newest batch, which bounds this delivery. #}
{% macro _subscribe(stream, name) %}
    {% set stream = tidemark._open_stream(stream, optional=true) %}
    {% set outbox = tidemark._outbox(stream) %}
    {% do tidemark._lock(outbox.subscribers) %}

    {% set known = tidemark._subscribers(stream, name) %}
    {% if not known %}
        {% do tidemark._open_stream(stream.node.unique_id) if not stream.is_built %}
        {% do tidemark._require_own_subscriber(stream, name) %}
        {% do tidemark._create_outbox(outbox) if not tidemark._columns_of(outbox.subscribers) %}
        {% do tidemark._execute(tidemark._insert(
            outbox.subscribers,
            ['subscriber', 'queued_batch', 'queued', 'settled', 'delivered'],
            'select ' ~ tidemark._literal(name) ~ ', 0, 0, 0, 0'
        )) %}
    {% endif %}
    {% for table in [outbox.subscribers, outbox.queue, outbox.dead_letters] %}
        {% do tidemark._grant_reading(table, [stream.node.config.grants]) %}
    {% endfor %}

    {% set newest = tidemark._state(stream).batch if stream.is_built else none %}
    {% do adapter.commit() %}
    {{ return(newest or 0) }}
{% endmacro %}


{% macro _unsubscribe(stream, name) %}
    {% set stream = tidemark._find_stream(stream) %}
    {% do tidemark._open_subscriber(stream, name) %}
    {% set outbox = tidemark._outbox(stream) %}
    {% for table in [outbox.queue, outbox.dead_letters, outbox.subscribers] %}
        {% do tidemark._execute('delete from ' ~ table ~ ' where ' ~ tidemark._of_subscriber(name)) %}
    {% endfor %}
    {% do tidemark._forget_erasures(stream) %}
    {{ return(tidemark._conclude(stream, 'removed the subscriber ' ~ name, {'subscriber': name})) }}
{% endmacro %}


{# Fills the subscriber's queue further. Returns false once every batch up to `up_to` has been queued. #}
{% macro _fill_queue(stream, name, up_to, spare_memory) %}
    {% set stream = tidemark._open_stream(stream, optional=true) %}
    {% set subscriber = tidemark._open_subscriber(stream, name) %}
    {% if subscriber.is_lost %}
        {% do tidemark._fail(stream.subject, 'its ledger no longer has the batch that the subscriber ' ~ name
            ~ ' had reached, so nothing says what that holds. Empty the subscriber, run `tidemark deliver '
            ~ stream.name ~ ' --name ' ~ name ~ ' --remove`, and deliver again.') %}
    {% endif %}
    {% do tidemark._execute(tidemark._command_sql('spare_memory', stream.columns | length))
        if spare_memory and stream.is_built %}
    {% set is_filled = stream.is_built and tidemark._queue_next_batches(stream, subscriber, up_to) %}
    {% do adapter.commit() %}
    {{ return(true if is_filled else false) }}
{% endmacro %}


{# The events `after` the checkpoint, one on each of `lines`: at most `size` of them, and about 8 million characters. #}
{% macro _next_page(stream, name, size) %}
    {% set stream = tidemark._find_stream(stream) %}
    {% set queue, subscriber = tidemark._outbox(stream).queue, tidemark._open_subscriber(stream, name) %}
    {% set after = tidemark._pass_erased_events(stream, subscriber) %}
    {% set last_to_fit %}
        select max(ordinal)
        from (
            select
                ordinal,
                row_number() over (order by ordinal) as place,
                sum(event_length) over (order by ordinal) - event_length as starts_at
            from {{ queue }}
            where {{ tidemark._queued_between(name, after, [after + size, subscriber.queued] | min) }}
        ) as placed
        where starts_at < 8000000 and ordinal = {{ after }} + place
    {% endset %}
    {% set page = tidemark._queued_between(name, after, tidemark._value(last_to_fit) or after) %}
    {% set lines = tidemark._value(
        'select ' ~ tidemark._sql('joined', 'event', 'ordinal', tidemark._literal('\n'))
            ~ ' from ' ~ queue ~ ' where ' ~ page
    ) %}
    {% do adapter.commit() %}
    {{ return({'after': after, 'lines': lines or ''}) }}
{% endmacro %}


{# An erasure leaves holes in the queue. A page ends at one, and this moves the checkpoint over it and returns that. #}
{% macro _pass_erased_events(stream, subscriber) %}
    {% set queue, name = tidemark._outbox(stream).queue, subscriber.name %}
    {% set next = subscriber.settled < subscriber.queued and tidemark._value('select min(ordinal) from ' ~ queue
        ~ ' where ' ~ tidemark._queued_between(name, subscriber.settled, subscriber.queued)) %}
    {% set settled = next - 1 if next else subscriber.queued %}
    {% if settled > subscriber.settled %}
        {% do tidemark._update_subscriber(stream, name, {'settled': settled}) %}
        {% do tidemark._execute('delete from ' ~ queue ~ ' where ' ~ tidemark._of_subscriber(name)) if not next %}
    {% endif %}
    {{ return(settled) }}
{% endmacro %}


{#
    Moves the checkpoint from `after` past the events that were `delivered`, and with a `refusal`, past one more, which
    becomes a dead letter. `error` is why the delivery stopped there.
#}
{% macro _settle(stream, name, after, delivered, refusal=none, error=none) %}
    {% set stream = tidemark._find_stream(stream) %}
    {% set subscriber = tidemark._open_subscriber(stream, name) %}
    {% if subscriber.settled != after %}
        {% do tidemark._fail(stream.subject, 'another `tidemark deliver` has moved the checkpoint of ' ~ name
            ~ '. Run one at a time.') %}
    {% endif %}

    {% set settled = after + delivered + (1 if refusal else 0) %}
    {% do tidemark._keep_dead_letter(stream, name, settled, refusal) if refusal %}
    {% do tidemark._supersede_dead_letters(stream, name, after, settled) %}
    {% do tidemark._update_subscriber(stream, name, {
        'settled': settled,
        'delivered': 'delivered + ' ~ delivered,
        'delivered_at': tidemark._sql('clock') if delivered else 'delivered_at',
        'error': tidemark._literal(error),
    }) %}
    {# All at once: after a partial delete, DuckDB would read the rest into memory to pack it. #}
    {% if settled == subscriber.queued %}
        {% do tidemark._execute(
            'delete from ' ~ tidemark._outbox(stream).queue ~ ' where ' ~ tidemark._of_subscriber(name)
        ) %}
    {% endif %}
    {% do adapter.commit() %}
{% endmacro %}
