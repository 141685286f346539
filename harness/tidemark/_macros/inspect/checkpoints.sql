{# A stream's checkpoint and state. It reads none of its rows, so it is quick, and works when the model is broken. #}
{% macro _checkpoint_report(name) %}
    {% set stream = tidemark._located(name) %}
    {% do tidemark._require_known_format(stream) if stream.is_built %}
    {% set standing, report = tidemark._status_row(stream), {'name': stream.name, 'is_built': stream.is_built} %}
    {% for field in ['state', 'cursor', 'batch', 'reason', 'explanation', 'incident', 'acknowledged'] %}
        {% do report.update({field: standing[field]}) %}
    {% endfor %}
    {{ return(report) }}
{% endmacro %}


{# What a command must know to give a stream its first rows. #}
{% macro _start_report(name) %}
    {% set stream = tidemark._through_clone(tidemark._find_stream(name)) %}
    {{ return({
        'is_built': true if tidemark._columns_of(stream.ledger) else false,
        'selector': tidemark._selector(stream.node),
        'has_cursor': true if stream.settings.cursor else false,
    }) }}
{% endmacro %}


{% macro _lag_report(name, opened=none) %}
    {% set stream = opened or tidemark._open_stream(name, lock=none) %}
    {{ return(tidemark._row(tidemark._lag(stream, tidemark._state(stream)))) }}
{% endmacro %}
