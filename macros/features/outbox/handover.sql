{#
    Before the journal is read in another way, each subscriber is queued what it is owed as the stream `old` reads it.
    If that `is_rekeyed`, a subscriber would hold each row twice, so it gets a delete for every live row and starts
    over. Returns the stem for the ids of events from then on, or none if it stays.
#}
{% macro _hand_subscribers_over(old, state, is_rekeyed) %}
    {% do tidemark._lock(tidemark._outbox(old).subscribers) %}
    {# The deletes belong to a batch that is yet to be recorded. #}
    {% set coming -%}
        (
            select
                {{ state.next_batch }} as batch,
                {{ tidemark._literal(state.now, tidemark._type('timestamp')) }} as recorded_at,
                {{ tidemark._cast('null', 'text') }} as _fingerprint
        )
    {%- endset %}
    {% for subscriber in tidemark._subscribers(old) | rejectattr('is_lost') %}
        {% for _ in range(100000) if subscriber.queued_batch < state.batch %}
            {% do tidemark._queue_next_batches(old, subscriber, state.batch) %}
        {% endfor %}
        {% do tidemark._enqueue(
            old, subscriber,
            tidemark._as_events(dict(old, ledger=coming), tidemark._changes_of_reset(old, state.next_batch)),
            {'queued_batch': 0, 'queued_batch_at': 'null'}
        ) if is_rekeyed %}
    {% endfor %}
    {{ return('events of ' ~ old.table.identifier ~ ' ' ~ state.next_batch if is_rekeyed else none) }}
{% endmacro %}
