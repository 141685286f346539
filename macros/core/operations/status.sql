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
        'inputs': inputs, 'held_inputs': [], 'unfiltered_readers': [], 'opened': stream,
        'recomputed': none,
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
        held_inputs=tidemark._held_inputs(stream.node) if tidemark._mode_rules(stream.mode).follows else [],
        unfiltered_readers=tidemark._unfiltered_readers(stream)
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


{# If the stream has tombstones, the names of the models that read it with nothing in their code to leave those out. #}
{% macro _unfiltered_readers(stream) %}
    {% set safe = 'tidemark[.](live|active|follow|bitemporal|status|batches|in_changed_groups)\\s*[(]' %}
    {% set its_ref = '\\bref\\s*[(][^()]*\\b' ~ modules.re.escape(stream.node.name) ~ '\\b[^()]*[)]' %}
    {# A reader that is given a variable may have been given this stream. #}
    {% set filters = '(?i)_tidemark_deleted|' ~ safe ~ '\\s*(?!ref\\b|stream\\s*=\\s*ref\\b)\\w'
        ~ ('|\\b' ~ modules.re.escape(stream.deleted.name) ~ '\\b' if stream.deleted else '') %}
    {% set names = [] %}
    {% for node in tidemark._readers(stream.node) %}
        {% set code = tidemark._logic(node) | join %}
        {% set rest = modules.re.sub(safe ~ '[^()]*' ~ its_ref, '', code) %}
        {% set is_plain = modules.re.search(its_ref, rest) or not modules.re.search(safe, code) %}
        {% do names.append(node.name) if is_plain and not modules.re.search(filters, code) %}
    {% endfor %}
    {{ return(
        names if names and tidemark._row('select 1 as found from ' ~ stream.table ~ ' where _tidemark_deleted limit 1')
        else []
    ) }}
{% endmacro %}
