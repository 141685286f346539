{# Ends a good run: sets dbt's result line, and raises its warnings. `state` is that after the `batches`. #}
{% macro _store_result(stream, state, batches) %}
    {% set stored = batches | rejectattr('outcome', 'equalto', 'held') | list %}
    {% set remark = tidemark._memory().pop('_tidemark_remark', {}) %}
    {% set parts = [tidemark._summary(stored)] if stored else [] %}
    {% if not (stored or state.hold or remark.code) %}
        {% set has_read = state.checkpoint and not tidemark._reads_a_sample() %}
        {% do parts.append('UP TO DATE at ' ~ tidemark._shown(state.checkpoint) if has_read else 'NOTHING READ') %}
    {% endif %}
    {% set result = {
        'parts': parts + ([remark.words] if remark else []),
        'code': remark.code or ('PUBLISHED' if stored else 'UNCHANGED'),
    } %}
    {% set may_be_troubled = state.hold or state.outdated or (state.audit or {}).finding or stored != batches
        or stored | selectattr('rows_quarantined') | list or tidemark._mode_rules(stream.mode).follows %}
    {% set result = tidemark._with_trouble(stream, state, batches, result) if may_be_troubled else result %}

    {% set message, applied = result.parts | join('; '), stored | map(attribute='rows_applied') | sum %}
    {% do store_raw_result('main', message=message, code=result.code, rows_affected=applied) %}
    {# dbt 2 shows no result line. #}
    {% do log('tidemark: ' ~ stream.name ~ ': ' ~ message, info=true) if dbt_version >= '2' %}
    {% do tidemark._forget_failure(stream) if not tidemark._reads_a_sample() %}
{% endmacro %}


{# The `result` with what is held or incomplete. It warns of those, and of rows that went to quarantine. #}
{% macro _with_trouble(stream, state, batches, result) %}
    {% set parts = ([tidemark._summary([state.hold])] if state.hold else []) + result.parts %}
    {% set passed_over = batches | selectattr('outcome', 'equalto', 'held')
        | rejectattr('incident', 'equalto', state.hold.incident if state.hold else none) | list | length %}
    {% if passed_over %}
        {% do parts.append(tidemark._count(passed_over, 'held extract') ~ ' passed over for a later one') %}
    {% endif %}
    {% set is_in_doubt = not state.hold and (state.outdated or (state.audit or {}).finding
        or (tidemark._mode_rules(stream.mode).follows and tidemark._names_above(stream.node, 'incomplete'))) %}
    {% set doubt = tidemark._status_row(dict(stream, is_built=true), sees_failure=false) if is_in_doubt else {} %}
    {% set is_incomplete = doubt.state == 'incomplete' %}
    {% do parts.append('INCOMPLETE: ' ~ doubt.explanation.split('. ')[0]) if is_incomplete %}

    {% set stored = batches | rejectattr('outcome', 'equalto', 'held') | list %}
    {% set quarantined = stored | map(attribute='rows_quarantined') | sum %}
    {% set show = 'See `tidemark show ' ~ stream.name ~ '`, or `' ~ tidemark._operation('show', stream.name) ~ '`.' %}
    {% set sentences = [tidemark._count(quarantined, 'row') ~ ' went to quarantine.'] if quarantined else [] %}
    {% if is_incomplete and (quarantined or not doubt.acknowledged) %}
        {% do sentences.append(doubt.explanation) %}
    {% elif quarantined %}
        {% do sentences.append(tidemark._conflict_advice(stream, 'select * from ' ~ stream.quarantine
            ~ " where _tidemark_reason = 'conflict' and _tidemark_batch >= " ~ stored[0].batch)) %}
    {% endif %}
    {% do tidemark._warn(stream.subject, (sentences + [show]) | select | join(' ')) if sentences %}
    {% if state.hold and not state.is_decided %}
        {% do tidemark._warn(stream.subject, parts[0] ~ '. Readers keep the last good table. ' ~ show) %}
    {% endif %}
    {{ return({'parts': parts, 'code': 'HELD' if state.hold else 'INCOMPLETE' if is_incomplete else result.code}) }}
{% endmacro %}


{# Words for the result line that no ledger row need have. With a `code`, the run is not up to date. #}
{% macro _remark(words, code=none) %}
    {% do tidemark._memory().update({'_tidemark_remark': {'words': words, 'code': code}}) %}
{% endmacro %}


{# Ledger rows in one line, such as "PUBLISHED 10..13: 2 applied, 1 stale". #}
{% macro _summary(batches) %}
    {% set first, last = batches[0], batches[-1] %}
    {% if last.outcome == 'held' %}
        {{ return('HELD ' ~ last.reason ~ ': ' ~ last.explanation) }}
    {% endif %}

    {% set counts = [] %}
    {% for verdict in ['applied', 'stale', 'duplicate', 'quarantined', 'retracted'] %}
        {% set rows = batches | map(attribute='rows_' ~ verdict) | sum %}
        {% do counts.extend([tidemark._count(rows) ~ ' ' ~ verdict] if rows else []) %}
    {% endfor %}
    {% set late = batches | map(attribute='rows_late') | select | sum %}
    {% set outcome = (batches | rejectattr('outcome', 'equalto', 'unchanged') | first | default(first)).outcome %}
    {{ return(
        outcome | upper ~ ' ' ~ tidemark._shown(first.cursor_from) ~ '..' ~ tidemark._shown(last.cursor_to) ~ ': '
        ~ (counts | join(', ') or 'no rows')
        ~ (' (' ~ tidemark._count(late) ~ ' late)' if late else '')
        ~ (' in ' ~ tidemark._count(batches | length) ~ ' batches' if batches | length > 1 else '')
    ) }}
{% endmacro %}
