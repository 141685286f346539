{#
    What `tidemark status` reports of a stream, without reading its source; and of what is `downstream` of it.
    `opened` is the stream itself, for a caller that has more to ask.
#}
{% macro _status_report(name, downstream=true) %}
    {% set stream = tidemark._open_stream(name, lock=none, optional=true) %}
    {% set stream = tidemark._open_stream(name, lock=none) if stream.is_lost else stream %}
    {% set inputs = [] %}
    {% for node in tidemark._followed(stream.node) %}
        {% do inputs.append(tidemark._name_among(node, tidemark._stream_nodes())) %}
    {% endfor %}
    {% set report = tidemark._through('status', stream, downstream, {
        'name': stream.name, 'mode': stream.mode, 'is_built': true if stream.is_built else false,
        'state': none, 'reason': none, 'explanation': none, 'audited_at': none, 'audit_is_off': false,
        'acknowledged': false, 'cursor': none, 'batch': none, 'held_batch': none, 'live_rows': 0, 'held_rows': 0,
        'quarantined_rows': 0, 'checkpoint_moved_at': none, 'idle_seconds': none, 'followers': [],
        'inputs': inputs, 'held_inputs': [], 'opened': stream, 'recomputed': none,
    }) %}
    {% set standing = tidemark._status_row(stream, counts_rows=true) %}
    {% for name in report if name in standing %}
        {% do report.update({name: standing[name]}) %}
    {% endfor %}
    {% if not stream.is_built %}
        {{ return(report) }}
    {% endif %}

    {% set logic = tidemark._last_derived(stream).logic if tidemark._mode_rules(stream.mode).follows else {} %}
    {% do report.update({'recomputed': tidemark._way(logic)}) if 'whole' in logic %}
    {{ return(dict(
        report,
        followers=tidemark._followers(stream),
        held_inputs=tidemark._held_inputs(stream.node) if tidemark._mode_rules(stream.mode).follows else []
    ) if downstream else report) }}
{% endmacro %}


{# The nodes of the streams that a derived one follows. #}
{% macro _followed(node) %}
    {% if not tidemark._is_derived(node) %}
        {{ return([]) }}
    {% endif %}
    {% set settings, inputs = tidemark._settings(node)[0], [] %}
    {% for parent in tidemark._parents(node)
        if parent.config.materialized == 'incremental_versioned' and not tidemark._is_static(settings, parent) %}
        {% do inputs.append(parent) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}
