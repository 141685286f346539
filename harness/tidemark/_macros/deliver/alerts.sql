{# A CloudEvent for each of the stream's incidents that nobody has been told of or has acknowledged. #}
{% macro _due_alerts(stream) %}
    {% set stream, incidents = tidemark._located(stream), [] %}
    {% set standing, mark = tidemark._status_row(stream, sees_failure=false), tidemark._failure_mark(stream.relation) %}
    {% do incidents.append(standing)
        if standing.state in ('held', 'waiting', 'incomplete') and not standing.acknowledged %}
    {% do incidents.append(dict(
        standing, state='failing', reason=none, incident=none, explanation=tidemark._failing_in_words(),
        found_at=tidemark._value('select failed_at from ' ~ mark)
    )) if tidemark._columns_of(mark) %}

    {% set alerts, events = tidemark._outbox(stream).alerts, [] %}
    {% for found in incidents %}
        {% set id = 'incident-' ~ (found.incident or found.state) ~ '-'
            ~ local_md5(stream.table.identifier ~ ' ' ~ found.found_at) %}
        {% set sent = 'select count(*) from ' ~ alerts ~ ' where id = ' ~ tidemark._literal(id) %}
        {% do events.append({
            'specversion': '1.0',
            'id': id,
            'source': tidemark._event_source(stream),
            'type': 'tidemark.incident',
            'time': found.found_at,
            'datacontenttype': 'application/json',
            'data': {
                'stream': stream.name, 'state': found.state, 'incident': found.incident,
                'batch': found.get('held_batch') or found.batch, 'reason': found.reason,
                'explanation': found.explanation, 'held_rows': found.get('held_rows', 0), 'cursor': found.cursor,
            },
        }) if not (tidemark._columns_of(alerts) and tidemark._value(sent)) %}
    {% endfor %}
    {{ return(events) }}
{% endmacro %}


{% macro _record_alert(stream, id) %}
    {% set alerts = tidemark._outbox(tidemark._find_stream(stream)).alerts %}
    {% do tidemark._lock(alerts) %}
    {% do tidemark._create_table(alerts, {'id': 'text', 'sent_at': 'timestamp'}) if not tidemark._columns_of(alerts) %}
    {% do tidemark._execute(
        'insert into ' ~ alerts ~ ' values (' ~ tidemark._literal(id) ~ ', ' ~ tidemark._sql('clock') ~ ')'
    ) %}
    {% do adapter.commit() %}
{% endmacro %}
