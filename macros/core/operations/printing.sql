{# Reports as lines in dbt's log, for those who have dbt and not the command. #}

{% macro _print_lines(lines) %}
    {% set shown = [] %}
    {% for line in lines %}
        {% do shown.append(tidemark._shown(line)) %}
    {% endfor %}
    {% do log('tidemark: ' ~ shown | join('\n'), info=true) %}
{% endmacro %}


{% macro _status_lines(report) %}
    {% set lines = [
        report.name ~ ': ' ~ report.state ~ ', checkpoint ' ~ tidemark._shown(report.cursor) ~ ', '
        ~ tidemark._count(report.live_rows, 'live row') ~ ', ' ~ tidemark._count(report.held_rows) ~ ' held, '
        ~ tidemark._count(report.quarantined_rows) ~ ' quarantined'
        ~ (', last moved ' ~ report.checkpoint_moved_at if report.checkpoint_moved_at else '')
        ~ (', audited ' ~ report.audited_at if report.audited_at else '')
    ] %}
    {% if report.reason %}
        {% do lines.append('  Held as ' ~ report.reason ~ ': ' ~ report.explanation ~ '. ' ~ (
            'Acknowledged.' if report.acknowledged else 'See `' ~ tidemark._operation('show', report.name) ~ '`.'
        )) %}
    {% elif report.explanation %}
        {% do lines.append('  ' ~ report.explanation ~ (' Acknowledged.' if report.acknowledged else '')) %}
    {% endif %}
    {% do lines.append('  Behind the hold on ' ~ report.held_inputs | join(', '))
        if report.held_inputs and report.state != 'waiting' %}
    {% do lines.append('  Its audit is off') if report.audit_is_off %}
    {% do lines.append('  Its last batch was ' ~ report.recomputed) if report.recomputed %}
    {% for follower in report.followers if follower.batches_behind %}
        {% do lines.append('  ' ~ follower.name ~ ' has yet to cover ' ~ follower.batches_behind ~ ' of its batches') %}
    {% endfor %}
    {{ return(tidemark._through('status_lines', report.opened, report, lines)) }}
{% endmacro %}


{% macro _batch_lines(report) %}
    {% set batch = report.batch %}
    {% if not batch %}
        {{ return([report.name ~ ' has read nothing yet.']) }}
    {% endif %}
    {% set lines = [
        report.name ~ ', batch ' ~ batch.batch ~ ': ' ~ tidemark._summary([batch]),
        'Recorded ' ~ batch.recorded_at ~ ' by run ' ~ batch.run_id,
    ] %}
    {% for event in [batch] + report.events if event.decided_by %}
        {% do lines.append('Batch ' ~ event.batch ~ ', ' ~ (event.decision or event.outcome)
            ~ ' by ' ~ event.decided_by ~ ': ' ~ event.note) %}
    {% endfor %}
    {% for gate in batch.gates %}
        {% do lines.append('Gate ' ~ gate.gate ~ (' FIRED: ' if gate.fired else ' passed: ') ~ gate.figures) %}
    {% endfor %}
    {% do lines.extend(tidemark._change_lines(report.changes, report.decisions)) if report.changes %}

    {% for reason in report.quarantine.reasons %}
        {% do lines.append('Quarantined as ' ~ reason.reason ~ ': ' ~ tidemark._count(reason.open) ~ ' open, '
            ~ tidemark._count(reason.superseded) ~ ' superseded') %}
    {% endfor %}
    {% for sample in report.quarantine.samples %}
        {% do lines.append('  batch ' ~ sample.batch ~ ', ' ~ sample.reason ~ ': ' ~ tidemark._pairs(sample.row)) %}
    {% endfor %}

    {% do lines.append(report.quarantine.advice) if report.quarantine.advice %}
    {% do lines.append('It is incomplete. ' ~ report.explanation) if report.state == 'incomplete' %}

    {% for decision in report.decisions %}
        {% do lines.extend([
            tidemark._operation('resolve', report.name, 'decision: ' ~ decision.decision
                ~ (', as_change: true' if decision.as_change else '') ~ ', batch: ' ~ batch.batch
                ~ ', by: WHO, note: WHY'),
            '  ' ~ decision.effect,
        ]) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro _change_lines(changes, is_held) %}
    {% set counts = [] %}
    {% for kind in ['insert', 'update', 'delete'] %}
        {% do counts.append(tidemark._count(changes[kind ~ 's'], kind)) %}
    {% endfor %}
    {% set lines = [('It would make ' if is_held else 'It made ') ~ counts | join(', ')] %}
    {% do lines.append('Updates by column: ' ~ tidemark._pairs(changes.columns)) if changes.columns %}
    {% for sample in changes.samples %}
        {% set sides = [] %}
        {% for side in [sample.before, sample.after] if side %}
            {% do sides.append(tidemark._pairs(side)) %}
        {% endfor %}
        {% do lines.append('  ' ~ sample.change ~ ' ' ~ tidemark._pairs(sample.key) ~ ': ' ~ sides | join(' -> ')) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{% macro _pairs(values) %}
    {% set pairs = [] %}
    {% for name, value in values.items() %}
        {% do pairs.append(name ~ '=' ~ ('NULL' if value is none else value)) %}
    {% endfor %}
    {{ return(pairs | join(', ')) }}
{% endmacro %}
