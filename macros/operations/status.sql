{# What `tidemark status` reports of a stream, without reading its source; and of what is `downstream` of it. #}
{% macro _status_report(name, downstream=true) %}
    {% set stream = tidemark._open_stream(name, lock=none, optional=true) %}
    {% set stream = tidemark._open_stream(name, lock=none) if stream.is_lost else stream %}
    {% set report = {
        'name': stream.name, 'mode': stream.mode, 'is_built': true if stream.is_built else false,
        'state': 'not_started', 'reason': none, 'explanation': none,
        'acknowledged': false, 'cursor': none, 'batch': none, 'held_batch': none, 'live_rows': 0, 'held_rows': 0,
        'quarantined_rows': 0, 'checkpoint_moved_at': none, 'idle_seconds': none, 'followers': [],
        'subscribers': tidemark._subscriber_reports(stream) if downstream else [],
    } %}
    {% if not stream.is_built %}
        {{ return(report) }}
    {% endif %}

    {% set status = tidemark._row('select status.*, ' ~ tidemark._sql('clock') ~ ' as now from ('
        ~ tidemark._status(stream.table, stream.ledger) ~ ') as status') %}
    {% for name in report if name in status %}
        {% do report.update({name: status[name]}) %}
    {% endfor %}
    {% if status.checkpoint_moved_at %}
        {% do report.update({
            'checkpoint_moved_at': status.checkpoint_moved_at.isoformat(timespec='microseconds') ~ 'Z',
            'idle_seconds': [(status.now - status.checkpoint_moved_at).total_seconds() | int, 0] | max,
        }) %}
    {% endif %}
    {{ return(dict(report, followers=tidemark._followers(stream) if downstream else [])) }}
{% endmacro %}
