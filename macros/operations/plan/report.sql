{# Rehearses one step. If that is a stream, returns what its next run would do; else none. #}
{% macro _plan_step(rehearsal, id, full_refresh=false) %}
    {% set step = rehearsal.steps[id] %}
    {% if step.how != 'run' %}
        {{ return(tidemark._rehearse(rehearsal, id)) }}
    {% endif %}
    {% set stream = tidemark._stream(step.node, step.relation) %}
    {% if step.lacks %}
        {{ return(tidemark._planned(stream.name, 'unknown', 'it reads ' ~ step.lacks ~ ', which has not been built')) }}
    {% endif %}

    {% set before = tidemark._standing(tidemark._former_stream(stream) or stream) %}
    {% set ran = tidemark._rehearse(rehearsal, id, full_refresh) %}
    {% set after = tidemark._standing(stream) %}
    {% set changes = tidemark._column_changes(before.columns or after.columns, after.columns) %}
    {% set columns = {
        'added': changes.added | map(attribute='name') | list,
        'removed': changes.removed | map(attribute='name') | list,
        'retyped': (changes.widened + changes.retyped) | map(attribute='name') | list,
    } %}

    {% set warnings = [] %}
    {% for warning in ran.warnings if 'Readers keep the last good table' not in warning %}
        {% do warnings.append(warning | replace('tidemark: ' ~ stream.subject ~ ': ', '')) %}
    {% endfor %}
    {% set refresh = 'dbt run --full-refresh --select ' ~ step.selector %}
    {% set keeps_old_logic = refresh in warnings | join %}
    {% set renames = tidemark._ledger_rows(stream, "outcome = 'renamed' and batch > " ~ (before.state.batch or 0)) %}
    {% for setting in tidemark._moved_by(step.node) if not renames %}
        {% do warnings.append('its ' ~ setting ~ " differs from production's. Unless that depends on the target, the "
            ~ 'run starts a new stream with no history, and leaves ' ~ tidemark._relation_of(step.node.defer_relation)
            ~ ' behind.' ~ (' To keep the history, set renamed_from.' if setting == 'alias' else '')) %}
    {% endfor %}
    {% set action = 'hold' if after.state.hold
        else 'rename' if renames
        else 'build' if not before.state.batch
        else 'change_columns' if columns.values() | select | list
        else 'refresh' if keeps_old_logic
        else 'publish' if after.state.batch != before.state.batch
        else 'nothing' %}

    {% set parts = [] %}
    {% do parts.append('renames ' ~ renames | map(attribute='explanation') | join(', ')) if renames %}
    {% for change, verb in {'added': 'adds', 'removed': 'drops', 'retyped': 'retypes'}.items() if columns[change] %}
        {% do parts.append(verb ~ ' ' ~ columns[change] | join(', ')) %}
    {% endfor %}
    {% do parts.append('held already') if before.state.hold and after.state.hold %}
    {{ return(dict(
        tidemark._planned(stream.name, action, (parts + [ran.message]) | join('; ')),
        command='tidemark show ' ~ stream.name if after.state.hold else refresh if keeps_old_logic else none,
        columns=columns,
        warnings=warnings,
        batch=before.state.get('batch')
    )) }}
{% endmacro %}


{# A stream's `state`, and its `columns` under the names that they are to have. #}
{% macro _standing(stream) %}
    {% set stored, columns = tidemark._stored(stream), [] %}
    {% set renames = tidemark._column_renames(stream, stored.journal) %}
    {% for column in tidemark._stored_columns(stored) %}
        {% do columns.append(dict(column, name=renames.get(column.name, column.name))) %}
    {% endfor %}
    {{ return({'columns': columns, 'state': tidemark._state(stream) if stored.ledger else {}}) }}
{% endmacro %}


{# A stream's line in a plan. `batch` is the newest that it has stored. #}
{% macro _planned(name, action, detail) %}
    {% set verdict = {
        'nothing': 'has nothing to do',
        'publish': 'would publish',
        'build': 'would be built',
        'change_columns': 'would change its columns',
        'rename': 'would be renamed',
        'hold': 'would be held',
        'refresh': 'needs a refresh',
        'migrate': 'needs migrate',
        'reset': 'needs a reset',
        'fail': 'would fail',
        'skip': 'would be skipped',
        'unknown': 'cannot be planned',
    }[action] %}
    {{ return({
        'name': name, 'action': action, 'verdict': verdict, 'detail': detail, 'fails': false, 'command': none,
        'columns': {'added': [], 'removed': [], 'retyped': []}, 'warnings': [], 'batch': none,
    }) }}
{% endmacro %}


{% macro _plan_lines(report) %}
    {% set lines = [report.name ~ ' ' ~ report.verdict ~ ': ' ~ report.detail] %}
    {% for line in report.warnings + (['Next: ' ~ report.command] if report.command else []) %}
        {% do lines.append('  ' ~ line) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}


{# The ids of the models that a person has named, at least one of them a stream. #}
{% macro _ids_to_plan(names) %}
    {% set others = graph.nodes.values() | selectattr('resource_type', 'equalto', 'model')
        | rejectattr('config.materialized', 'equalto', 'incremental_versioned') | list %}
    {% set nodes = [] %}
    {% for name in ([names] if names is string else names) | map('string') %}
        {% do nodes.extend(tidemark._nodes_called(name, others) or [tidemark._stream_node(name)]) %}
    {% endfor %}
    {% if not nodes | reject('in', others) | list %}
        {% do tidemark._fail(none, 'select is ' ~ tojson(names) ~ ', which names no stream. Add one.') %}
    {% endif %}
    {{ return(nodes | map(attribute='unique_id') | list) }}
{% endmacro %}
