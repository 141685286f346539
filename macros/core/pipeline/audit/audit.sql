{#
    The audit: a stream does not take its cursor on trust. Before a run reads, it compares a checksum of the source
    with the one that the last run left. On a mismatch, and once in the period `audit`, it looks: what was never read
    goes through the pipeline, and what is then still out of date becomes its finding.
#}

{# A run's work on its source. Returns the ledger rows that it wrote, as `batches`, and the `state` after them. #}
{% macro _consume_audited(stream, state) %}
    {% set is_usual = stream.cursor and stream.settings.audit and not tidemark._is_audit_due(stream, state) %}
    {% set bound = tidemark._bound(
        stream, state, tidemark._mode(stream).cuts_anywhere,
        beside=is_usual and tidemark._early_checksums(stream, state)
    ) %}
    {% if state.hold and tidemark._is_held_as_rewound(stream, state) %}
        {{ return({'batches': [], 'state': state}) }}
    {% endif %}

    {% set audit = tidemark._audit(stream, state, bound) %}
    {% do tidemark._require_ordered_cursor(stream, bound, audit) if audit and stream.cursor[0].kind == 'text' %}
    {% set behind = tidemark._behind_checkpoint(stream, state, bound, audit) if audit.is_suspect else {} %}
    {% if behind.rewound %}
        {% set batches = [tidemark._commit(stream, state, tidemark._hold_as_rewound(stream, state, behind.rewound))] %}
    {% else %}
        {% set batches = tidemark._consume(
            tidemark._ignoring(stream, audit.stamps) if audit and stream.version else stream,
            state,
            dict(bound, late=behind.late, stamps=audit.stamps, batch=state.batch, reaches_back=audit.reaches_back)
        ) %}
    {% endif %}

    {% set after = tidemark._state(stream) if batches else state %}
    {% if not audit or after.hold or after.checkpoint is none or behind.is_put_off
        or (not batches and not audit.is_suspect and dict(audit.record, batch=state.batch) == state.audit) %}
        {{ return({'batches': batches, 'state': after}) }}
    {% endif %}
    {# Each batch saw only its own window, which not every query can bear. #}
    {% set compares = audit.is_suspect or (batches | length > 1 and stream.version and stream.query.scans) %}
    {% set finding = tidemark._finding(stream, after, audit) if compares else {} %}
    {{ return({
        'batches': batches, 'state': dict(after, audit=tidemark._record_audit(stream, after, audit.record, finding)),
    }) }}
{% endmacro %}


{#
    What this run's audit is to do, or {} if there is none:
      is_suspect      whether it looks, at the positions above `after`; if that is none, at the whole source
      is_new_logic    whether the query may give other rows for the same source
      reaches_back    whether it has seen that the source still has rows up to the checkpoint
      stamps          the names of the columns that only tell the run
      record          what it leaves for the next run
#}
{% macro _audit(stream, state, bound) %}
    {% if not (stream.cursor and stream.settings.audit) or (bound.to is none and state.checkpoint is none) %}
        {{ return({}) }}
    {% endif %}
    {% set last = state.audit %}
    {% set is_due = ('behind' not in bound.found and tidemark._is_audit_due(stream, state))
        or (last.finding and bound.to is not none and not (last.is_large and stream.version)) %}
    {% set usual = none if is_due else tidemark._baseline(stream, state, bound, last, last.stamps) %}
    {# A run that holds leaves no baseline, so a held reload agrees with the last one once it is as it was. #}
    {% set holds_reload = not stream.version and state.hold and state.hold.held_to == state.checkpoint %}
    {% if usual and usual.agrees and not holds_reload %}
        {{ return({
            'after': last.after, 'stamps': last.stamps, 'reaches_back': last.rows > 0,
            'record': dict(last, **usual.fields),
        }) }}
    {% endif %}
    {{ return(tidemark._closer_audit(stream, state, bound, usual)) }}
{% endmacro %}


{% macro _is_audit_due(stream, state) %}
    {% set last = state.audit %}
    {{ return(not last or last.logic != tidemark._audited_logic(stream) or state.checkpoint is none
        or last.audited_at <= tidemark._later(state.now, -tidemark._seconds(stream.settings.audit))
        or (state.last_operation or 0) > last.batch) }}
{% endmacro %}


{% macro _audited_logic(stream) %}
    {{ return(local_md5(tidemark._json([
        stream.logic, stream.layout, stream.columns | map(attribute='type') | list,
        stream.content | map(attribute='name') | list,
    ]))) }}
{% endmacro %}


{# The audit that is due, or that follows a `usual` baseline with which the source does not agree. #}
{% macro _closer_audit(stream, state, bound, usual) %}
    {% set last, logic = state.audit, tidemark._audited_logic(stream) %}
    {% set is_whole = not usual or usual.fields.views != last.views or usual.depends_on_window or last.after is none %}
    {% set after = none if is_whole else last.after %}
    {% set stamps = tidemark._stamps_in_source(stream, state, after) %}
    {% set baseline = usual if usual and stamps == last.stamps
        else tidemark._baseline(stream, state, bound, none, stamps) %}
    {{ return({
        'is_suspect': state.checkpoint is not none,
        'after': after,
        'is_new_logic': last and (last.logic != logic or last.views != baseline.fields.views),
        'stamps': stamps,
        'record': dict(
            dict(last, logic=logic, audited_at=state.now if is_whole else last.audited_at), **baseline.fields
        ),
    }) }}
{% endmacro %}


{# Extracts whose cursor is text are read in its order. #}
{% macro _require_ordered_cursor(stream, bound, audit) %}
    {% do tidemark._require_ordered_texts(
        dict(stream, version=stream.cursor), tidemark._positions(stream, tidemark._window()), [], 'cursor'
    ) if not stream.version and (audit.is_suspect or bound.to is not none) %}
{% endmacro %}


{#
    What lies behind the checkpoint and was never read: words for how the source is `rewound`, or else what is `late`.
    With `is_put_off`, a hold is in the way, and a later run has to look.
#}
{% macro _behind_checkpoint(stream, state, bound, audit) %}
    {# Another hold can be found again afterwards, but a retraction's cannot, so that is never replaced. #}
    {% set may_hold = stream.settings.gates.rewound and not (state.hold and state.hold.reason == 'retracted') %}
    {% set window = dict(tidemark._should_be_read(stream, state.checkpoint), floor=audit.after) %}
    {{ return((tidemark._late_changes if stream.version else tidemark._late_extracts)(
        tidemark._ignoring(stream, audit.stamps), state, bound, window, dict(audit, may_hold=may_hold)
    )) }}
{% endmacro %}


{# Works the finding out anew, after an operation that may have mended it. #}
{% macro _audit_again(opened) %}
    {% set stream, state = tidemark._with_saved_query(opened), tidemark._state(opened) %}
    {% if state.audit.finding and stream.query %}
        {% set finding = tidemark._finding(stream, state, {'after': none, 'stamps': state.audit.stamps}) %}
        {% do tidemark._record_audit(stream, dict(state, batch=state.audit.batch), state.audit, finding) %}
    {% endif %}
{% endmacro %}


{# Keeps the `record` with its new `finding`, if that is news, and returns it. Losing it only costs another look. #}
{% macro _record_audit(stream, state, record, finding) %}
    {% set last = state.audit %}
    {% set record = dict(dict(record, batch=state.batch), **finding) %}
    {% if record == last %}
        {{ return(last) }}
    {% endif %}
    {% set row = dict(record, checked_at=state.now) %}
    {% do tidemark._insert_rows(
        stream.audits, tidemark._audit_columns(), [dict(row, _baseline=tidemark._json(row))],
        'Keep what the audit has seen.'
    ) %}
    {% do tidemark._execute(
        'delete from ' ~ stream.audits ~ ' where checked_at < '
            ~ tidemark._literal(state.now, tidemark._type('timestamp')),
        'Forget what it saw before.'
    ) if last and row.audited_at[:10] != last.audited_at[:10] %}
    {{ return(row) }}
{% endmacro %}
