{# What the rehearsed run of a stream has done to its copy. #}

{% macro _standing_of_copy(id) %}
    {% set stream = tidemark._find_stream(id) %}
    {{ return(tidemark._standing(tidemark._former_stream(stream) or stream)) }}
{% endmacro %}


{# `message` is the run's result line. Each of its `warnings` is a text, and what its code asks for. #}
{% macro _plan_report(step, before, message, warnings) %}
    {% set stream = tidemark._find_stream(step.id) %}
    {% set after = tidemark._standing(stream) %}
    {% set hold, columns = after.state.hold, tidemark._changed_names(before.columns or after.columns, after.columns) %}
    {% set renames = tidemark._ledger_rows(stream, "outcome = 'renamed' and batch > " ~ (before.state.batch or 0)) %}
    {% set finding = after.state.audit if stream.settings.audit and after.state.audit.finding else none %}
    {% set action = 'hold' if hold
        else 'rename' if renames
        else 'build' if not before.state.batch
        else 'change_columns' if columns.values() | select | list
        else 'refresh' if finding
        else 'publish' if after.state.batch != before.state.batch
        else 'nothing' %}

    {% set parts = tidemark._changes_in_words(renames | map(attribute='explanation') | list, columns) %}
    {% do parts.append('held already') if before.state.hold and hold %}
    {% do parts.append(finding.finding) if finding and finding.finding not in message %}
    {% set texts = [] %}
    {% for text in warnings | map('first') if not (hold and tidemark._summary([hold]) in text) %}
        {% do texts.append(text.removeprefix(stream.subject ~ ': ')) %}
    {% endfor %}
    {% for setting in step.moved if not renames %}
        {% do texts.append('its ' ~ setting ~ " differs from production's. Unless that depends on the target, the "
            ~ 'run starts a new stream with no history, and leaves ' ~ step.deferred_to ~ ' behind.'
            ~ (' To keep the history, set renamed_from.' if setting == 'alias' else '')) %}
    {% endfor %}
    {% set planned = tidemark._planned(step.id, action, (parts + [message]) | join('; ')) %}
    {{ return(dict(
        planned,
        command=finding.command if finding and not hold else planned.command,
        columns=columns,
        warnings=texts,
        batch=before.state.get('batch')
    )) }}
{% endmacro %}
