{# The batch with the `findings` of every gate that is on. #}
{% macro _gated(stream, state, batch) %}
    {% set thresholds = dict(stream.settings.gates, gap=true) if batch.window.gap else stream.settings.gates %}
    {% set judges = {
        'gap': tidemark._gate_gap,
        'backwards': tidemark._gate_backwards,
        'min_row_ratio': tidemark._gate_truncated,
        'max_bad_ratio': tidemark._gate_bad_rows,
        'max_reversal_ratio': tidemark._gate_reversals,
        'max_delete_ratio': tidemark._gate_mass_delete,
        'max_volume_ratio': tidemark._gate_volume,
        'max_stale_ratio': tidemark._gate_stale,
    } %}

    {# What is dear to find is found once, and only for the gates that need it. #}
    {% if thresholds.max_reversal_ratio is not false and tidemark._changes(batch) and state.last_applied %}
        {% set batch = tidemark._with_reversals(stream, state, batch) %}
    {% endif %}
    {% set in_scope = batch.extract and batch.extract.in_scope %}
    {% set live = tidemark._value(
        'select count(*) from ' ~ stream.table ~ ' as stored where not _tidemark_deleted'
            ~ (' and ' ~ tidemark._is_among(stream.key, in_scope, 'stored') if in_scope else ''),
        'Count the live rows.'
    ) if thresholds.min_row_ratio is not false or thresholds.max_delete_ratio is not false else none %}

    {% set findings = [] %}
    {% for name, gate in tidemark._gates().items() if name in judges and thresholds[name] is not false %}
        {% set fired, figures = judges[name](stream, dict(state, live_rows=live), batch, thresholds[name]) %}
        {% do findings.append({
            'gate': name,
            'reason': gate.reason,
            'threshold': thresholds[name],
            'fired': true if fired else false,
            'figures': figures,
        }) %}
    {% endfor %}
    {{ return(dict(batch, findings=findings)) }}
{% endmacro %}


{# Each gate gets the state with its `live_rows`, and returns whether it fired, and its figures in words. #}

{% macro _gate_gap(stream, state, batch, threshold) %}
    {{ return((batch.window.gap, batch.window.gap or 'no position is missing')) }}
{% endmacro %}


{% macro _gate_truncated(stream, state, batch, ratio) %}
    {% set expected, live = batch.window.expected_rows, state.live_rows %}
    {% if expected is not none and expected != batch.extract.rows %}
        {{ return((
            true, tidemark._count(batch.extract.rows, 'row') ~ ', but the manifest lists ' ~ tidemark._count(expected)
        )) }}
    {% endif %}

    {% if batch.extract %}
        {% set keys = batch.unchanged_rows + tidemark._value(
            'select count(*) from (select distinct ' ~ tidemark._list(stream.key) ~ ' from ' ~ batch.changed
            ~ ' where ' ~ tidemark._none_null(stream.key) ~ ') as distinct_keys',
            'Count the keys.'
        ) %}
    {% else %}
        {% set keys = live + batch.counts.inserts - batch.counts.deletes %}
    {% endif %}
    {{ return((
        live and keys / live < ratio and tidemark._is_many(live - keys, live),
        tidemark._count(keys, 'key') ~ ' against ' ~ tidemark._count(live, 'live row')
    )) }}
{% endmacro %}


{% macro _gate_bad_rows(stream, state, batch, ratio) %}
    {% set unreadable = batch.extract.unreadable if batch.extract else 0 %}
    {% set bad = batch.counts.newly_quarantined + unreadable %}
    {% set rows = (batch.extract.rows if batch.extract else batch.counts.rows_read) + unreadable %}
    {% set fired = bad >= 10 and bad / rows > ratio %}
    {% set advice = tidemark._conflict_advice(
        stream, 'select * from ' ~ batch.judged ~ " where _tidemark_verdict = 'conflict'"
    ) if fired else none %}
    {{ return((
        fired,
        tidemark._count(bad) ~ ' of ' ~ tidemark._count(rows, 'row') ~ ' are invalid, conflicting or unreadable'
        ~ ('. ' ~ advice[:-1] if advice else '')
    )) }}
{% endmacro %}


{% macro _gate_reversals(stream, state, batch, ratio) %}
    {% set changes, reversals = tidemark._changes(batch), batch.counts.get('reversals', 0) %}
    {% set figures = tidemark._count(reversals) ~ ' of ' ~ tidemark._count(changes, 'change') ~ ' are reversals' %}
    {% set are_many = reversals >= 10 and reversals / changes > ratio %}
    {% if are_many and batch.extract and not tidemark._goes_back_to_one_extract(stream, state, batch, ratio) %}
        {{ return((false, figures ~ ', but not to one earlier extract')) }}
    {% endif %}
    {{ return((are_many, figures)) }}
{% endmacro %}


{% macro _gate_mass_delete(stream, state, batch, ratio) %}
    {% set deletes, live = batch.counts.deletes, state.live_rows %}
    {{ return((
        live and deletes / live > ratio and tidemark._is_many(deletes, live),
        tidemark._count(deletes) ~ ' of ' ~ tidemark._count(live, 'live row') ~ ' are deleted'
    )) }}
{% endmacro %}


{% macro _gate_stale(stream, state, batch, ratio) %}
    {% set stale, rows = batch.counts.rows_stale, batch.counts.rows_read %}
    {{ return((
        stale > ratio * rows,
        tidemark._count(stale) ~ ' of ' ~ tidemark._count(rows, 'row') ~ " are older than their key's stored version"
    )) }}
{% endmacro %}


{% macro _gate_volume(stream, state, batch, ratio) %}
    {% set usual = tidemark._row(
        tidemark._usual_changes(stream, '(select ' ~ state.next_batch ~ ' as batch)'), 'Find the usual size of a batch.'
    ) %}
    {% set changes = tidemark._changes(batch) %}
    {% if not usual or usual.batches < 5 %}
        {{ return((false, tidemark._count(changes, 'change') ~ ', with too few earlier batches to compare')) }}
    {% endif %}
    {% set median = usual.median if usual.median is integer else usual.median | float %}
    {{ return((
        changes >= 100 and changes > ratio * median,
        tidemark._count(changes, 'change') ~ ' against a median of ' ~ tidemark._count(median)
    )) }}
{% endmacro %}


{% macro _is_many(rows, live) %}
    {{ return(rows >= 10 or rows > live / 2) }}
{% endmacro %}
