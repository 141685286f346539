{# A query for one row: how many events wait for the subscriber, since when, and its dead letters. #}
{% macro _backlog(stream, subscriber, newest_batch) -%}
    {%- set outbox, is_own = tidemark._outbox(stream), tidemark._of_subscriber(subscriber.name) -%}
    select
        {{ tidemark._literal(subscriber.name, tidemark._type('text')) }} as subscriber,
        count(*) as waiting_events,
        min(recorded_at) as waiting_since,
        (select count(*) from {{ outbox.dead_letters }} where {{ is_own }} and superseded_by is null) as dead_letters,
        {{ 'true' if subscriber.is_lost else 'false' }} as is_lost
    from (
        select recorded_at from {{ outbox.queue }}
        where {{ tidemark._queued_between(subscriber.name, subscriber.settled, subscriber.queued) }}
        {%- if newest_batch > subscriber.queued_batch and not subscriber.is_lost %}
        union all
        select ledger.recorded_at
        from ({{ tidemark._announced_changes(stream, subscriber.queued_batch, newest_batch) }}) as changes
        inner join {{ stream.ledger }} as ledger on changes._tidemark_moment = ledger.batch
        {%- for erasures in [tidemark._announced_erasures(stream, subscriber.queued_batch, newest_batch)] if erasures %}
        union all
        select recorded_at from {{ erasures }} as erased
        {%- endfor %}
        {%- endif %}
    ) as waiting
{%- endmacro %}


{# Readies the engine to count what the subscribers have not been queued, and returns the newest batch. #}
{% macro _before_backlog(stream, subscribers) %}
    {% if not subscribers or not stream.is_built %}
        {{ return(0) }}
    {% endif %}
    {% set query %}
        select max(batch) as batch, sum({{ tidemark._entries_written() }}) as entries
        from {{ stream.ledger }}
        where batch > {{ subscribers | map(attribute='queued_batch') | min }}
    {% endset %}
    {% set behind = tidemark._row(query) %}
    {% do tidemark._plan_for(behind.entries or 0) %}
    {{ return(behind.batch or 0) }}
{% endmacro %}


{# What `tidemark status` reports of each subscriber. #}
{% macro _subscriber_reports(stream) %}
    {% set subscribers, reports = tidemark._subscribers(stream), [] %}
    {% set newest_batch = tidemark._before_backlog(stream, subscribers) %}
    {% for subscriber in subscribers %}
        {% set query %}
            select backlog.*, {{ tidemark._sql('clock') }} as now
            from ({{ tidemark._backlog(stream, subscriber, newest_batch) }}) as backlog
        {% endset %}
        {% set backlog = tidemark._row(query) %}
        {% set since = backlog.waiting_since %}
        {% do reports.append({
            'name': subscriber.name,
            'state': 'lost' if subscriber.is_lost else 'failing' if subscriber.error else 'behind' if since else 'ok',
            'waiting_events': backlog.waiting_events,
            'waiting_since': tidemark._iso_text(since) if since else none,
            'waiting_seconds': [(backlog.now - since).total_seconds() | int, 0] | max if since else none,
            'dead_letters': backlog.dead_letters,
            'delivered_events': subscriber.delivered,
            'delivered_at': subscriber.delivered_at,
            'error': subscriber.error,
        }) %}
    {% endfor %}
    {{ return(reports) }}
{% endmacro %}


{% macro _with_subscribers(stream, downstream, report) %}
    {{ return(dict(report, subscribers=tidemark._subscriber_reports(stream) if downstream else [])) }}
{% endmacro %}


{% macro _with_subscriber_lines(stream, report, lines) %}
    {% set own = [] %}
    {% for subscriber in report.subscribers %}
        {% do own.append('  Subscriber ' ~ subscriber.name ~ ': ' ~ subscriber.state ~ ', '
            ~ tidemark._count(subscriber.waiting_events, 'event') ~ ' waiting, '
            ~ tidemark._count(subscriber.dead_letters, 'dead letter')) %}
    {% endfor %}
    {{ return(lines + own) }}
{% endmacro %}
