{# Records that a person knows the stream to be waiting or incomplete. Returns none if it is neither. #}
{% macro _acknowledge(stream, signature, dry_run) %}
    {% set state, standing = tidemark._state(stream), tidemark._status_row(stream, sees_failure=false) %}
    {% if standing.state not in ('waiting', 'incomplete') %}
        {{ return(none) }}
    {% endif %}
    {% set effect = 'leaves it ' ~ standing.state ~ ', and stops the alert until something new is found.' %}
    {# What was found has the time of another table, which may be a tick ahead. #}
    {% do tidemark._commit(stream, state, [tidemark._record(stream, state, dict(
        signature, outcome='decided', decision='wait', reason=standing.state, explanation=effect,
        recorded_at=[state.now, standing.found_at] | max
    ))]) if not dry_run %}
    {{ return(tidemark._conclude(
        stream,
        ('Dry run: ' if dry_run else 'Recorded: ') ~ 'wait ' ~ effect,
        {'decision': 'wait', 'batch': state.batch, 'reason': standing.state, 'changes': 0},
        dry_run
    )) }}
{% endmacro %}
