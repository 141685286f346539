{#
    The outbox of a stream. Events are copied from the journal to the `queue` of each subscriber, once, so that a page
    costs the same anywhere in a large batch and a retry sends the same bytes. It is emptied once all are settled.
    An erased key is not in the journal, so it waits in `erasures` until every subscriber has it queued.
#}
{% macro _subscriptions() %}
    {% set table = {'outlives_reset': true, 'room': '__dead_letters' | length} %}
    {{ return({
        'tables': {
            'subscribers': dict(table, suffix='__subscribers'),
            'dead_letters': dict(table, suffix='__dead_letters'),
            'queue': dict(table, prefix='_', suffix='__outbox'),
            'erasures': dict(table, prefix='_', suffix='__erasures'),
            'alerts': dict(table, prefix='_', suffix='__alerts'),
        },
        'steps': {
            'before_reset': tidemark._start_subscribers_over,
            'status': tidemark._with_subscribers,
            'status_lines': tidemark._with_subscriber_lines,
        },
    }) }}
{% endmacro %}
