{% macro _keep_dead_letter(stream, name, ordinal, reason) %}
    {% set outbox, columns = tidemark._outbox(stream), tidemark._queue_columns() | list %}
    {% set letter %}
        select {{ columns | join(', ') }}, {{ tidemark._literal(reason) }}, {{ tidemark._sql('clock') }}
        from {{ outbox.queue }}
        where
            {{ tidemark._queued_between(name, ordinal - 1, ordinal) }}
            and ordinal not in (select ordinal from {{ outbox.dead_letters }} where {{ tidemark._of_subscriber(name) }})
    {% endset %}
    {% do tidemark._execute(tidemark._insert(outbox.dead_letters, columns + ['reason', 'refused_at'], letter)) %}
{% endmacro %}


{# Each event carries its key's whole state. A later one makes a dead letter needless, and harmful to send. #}
{% macro _supersede_dead_letters(stream, name, after, up_to) %}
    {% set outbox = tidemark._outbox(stream) %}
    {% set is_open = tidemark._of_subscriber(name) ~ ' and superseded_by is null' %}
    {% if not tidemark._value('select count(*) from ' ~ outbox.dead_letters ~ ' where ' ~ is_open) %}
        {{ return(none) }}
    {% endif %}

    {% set newest = tidemark._highest(
        'select event_key, ordinal, id from ' ~ outbox.queue ~ ' where ' ~ tidemark._queued_between(name, after, up_to),
        [tidemark._column('event_key', 'text')], [tidemark._column('ordinal', 'integer')], 'event_key, ordinal, id'
    ) %}
    {% do tidemark._execute(tidemark._sql(
        'update_from', outbox.dead_letters, '(' ~ newest ~ ')', 'superseded_by = source.id',
        is_open ~ ' and target.event_key = source.event_key and target.ordinal < source.ordinal'
    )) %}
{% endmacro %}


{# Puts the dead letters that nothing supersedes back in the queue, under their own ids. Returns how many. #}
{% macro _replay_dead_letters(stream, name) %}
    {% set stream = tidemark._find_stream(stream) %}
    {% set subscriber = tidemark._open_subscriber(stream, name) %}

    {# What is still queued counts too: it may have arrived just before a crash. #}
    {% do tidemark._supersede_dead_letters(stream, name, subscriber.settled, subscriber.queued) %}

    {% set letters -%}
        {{ tidemark._outbox(stream).dead_letters }} where {{ tidemark._of_subscriber(name) }} and superseded_by is null
    {%- endset %}
    {% set events %}
        select row_number() over (order by ordinal) as ordinal, batch, id, event_key, recorded_at, event
        from {{ letters }}
    {% endset %}
    {% set replayed = tidemark._enqueue(stream, subscriber, events) %}
    {% do tidemark._execute('delete from ' ~ letters) %}
    {% do adapter.commit() %}
    {{ return(replayed) }}
{% endmacro %}
