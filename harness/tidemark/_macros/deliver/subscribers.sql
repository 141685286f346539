{# Events are numbered as they are queued. Those up to `settled`, the checkpoint, were taken or refused. #}
{% macro _create_outbox(outbox) %}
    {% if not tidemark._columns_of(outbox.dead_letters) %}
        {% do tidemark._create_table(
            outbox.dead_letters,
            dict(tidemark._queue_columns(), reason='text', refused_at='timestamp', superseded_by='text')
        ) %}
    {% endif %}
    {% do tidemark._execute('drop table if exists ' ~ outbox.queue) %}
    {% do tidemark._create_table(outbox.queue, tidemark._queue_columns()) %}
    {% do tidemark._index(outbox.queue, 'subscriber, ordinal') %}
    {% do tidemark._create_table(outbox.subscribers, {
        'subscriber': 'text', 'queued_batch': 'integer', 'queued_batch_at': 'timestamp', 'queued': 'integer',
        'settled': 'integer', 'delivered': 'integer', 'delivered_at': 'timestamp', 'error': 'text',
    }) %}
{% endmacro %}


{# The subscriber `name`, with the outbox locked. #}
{% macro _open_subscriber(stream, name) %}
    {% do tidemark._lock(tidemark._outbox(stream).subscribers) %}
    {% for subscriber in tidemark._subscribers(stream, name) %}
        {{ return(subscriber) }}
    {% endfor %}
    {% set names = tidemark._subscribers(stream) | map(attribute='name') | list %}
    {% do tidemark._fail(stream.subject, 'it has no subscriber ' ~ tojson(name)
        ~ '. Subscribers: ' ~ (names | join(', ') or 'none') ~ '.') %}
{% endmacro %}


{# A clone has none of its origin's subscribers, so the command that serves one there would send it everything again. #}
{% macro _require_own_subscriber(stream, name) %}
    {% set origin = tidemark._cloned_from(stream) %}
    {% if origin and tidemark._subscribers(tidemark._stream(stream.node, origin), name) %}
        {% do tidemark._fail(stream.subject, 'it is a clone of ' ~ origin ~ ', whose subscriber ' ~ tojson(name)
            ~ ' must not get its events. Give another --name, and a destination of its own.') %}
    {% endif %}
{% endmacro %}
