{# A stream's checkpoint and hold. It reads only the ledger, so it is quick, and works when the model is broken. #}
{% macro _checkpoint_report(name) %}
    {% set stream = tidemark._through_clone(tidemark._find_stream(name)) %}
    {% set is_built = tidemark._columns_of(stream.ledger) %}
    {% do tidemark._require_known_format(stream) if is_built %}
    {% set state = tidemark._state(stream) if is_built else {} %}
    {{ return({
        'name': stream.name,
        'is_built': true if is_built else false,
        'state': state.get('status', 'not_started'),
        'cursor': state.get('checkpoint'),
        'batch': state.get('batch'),
        'reason': state.hold.reason if state.hold else none,
        'explanation': state.hold.explanation if state.hold else none,
        'incident': state.hold.incident if state.hold else none,
        'acknowledged': state.get('is_decided', false),
    }) }}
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
