{# A CloudEvent for the open incident, if nobody has been told of it or has decided it. Else none. #}
{% macro _due_alert(stream) %}
    {% set stream = tidemark._find_stream(stream) %}
    {% set state = tidemark._state(stream) if tidemark._columns_of(stream.ledger) else {} %}
    {% if not state.hold or state.is_decided %}
        {{ return(none) }}
    {% endif %}

    {% set hold, alerts = state.hold, tidemark._outbox(stream).alerts %}
    {% set began_at = tidemark._ledger_row(stream, hold.incident).recorded_at %}
    {% set id = 'incident-' ~ hold.incident ~ '-' ~ local_md5(stream.table.identifier ~ ' ' ~ began_at) %}
    {% set sent = 'select count(*) from ' ~ alerts ~ ' where id = ' ~ tidemark._literal(id) %}
    {% if tidemark._columns_of(alerts) and tidemark._value(sent) %}
        {{ return(none) }}
    {% endif %}
    {{ return({
        'specversion': '1.0',
        'id': id,
        'source': tidemark._event_source(stream),
        'type': 'tidemark.incident',
        'time': began_at,
        'datacontenttype': 'application/json',
        'data': {
            'stream': stream.name, 'incident': hold.incident, 'batch': hold.batch, 'reason': hold.reason,
            'explanation': hold.explanation, 'held_rows': hold.rows_read, 'cursor': state.checkpoint,
        },
    }) }}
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
