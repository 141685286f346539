{# Merges the changes in `relation` by version. The checkpoint and any hold stay as they are. #}
{% macro _backfill(stream, signature, relation, id) %}
    {% if not stream.version %}
        {% do tidemark._fail(stream.subject, "backfill merges by version, "
            ~ "and in mode 'extracts' an old row would win as the newest. To replace the state, use resync.") %}
    {% elif not id | string | trim %}
        {% do tidemark._fail(stream.subject, 'the backfill has no id. Give it a name, by which a repeat is known.') %}
    {% endif %}

    {% set state = tidemark._state(stream) %}
    {% set changes = tidemark._named_relation(stream, relation) %}
    {% set rows = tidemark._stand_in(stream, changes, optional=stream.cursor | reject('in', stream.identity) | list) %}
    {% set staged = tidemark._stage_changes(stream, rows, tidemark._window(to=state.checkpoint)) %}
    {% set digest = tidemark._digest(stream, staged.staged).digest %}

    {% set earlier = tidemark._ledger_rows(
        stream, 'backfill_id = ' ~ tidemark._literal(id) ~ ' and ' ~ tidemark._still_stands(stream)
    ) %}
    {% for row in earlier if row.digest != digest %}
        {% do tidemark._fail(stream.subject, 'backfill ' ~ tojson(id) ~ ' was batch ' ~ row.batch
            ~ ', with other content. Give this one another id, or retract that batch first.') %}
    {% endfor %}
    {% for row in earlier if row.transform_version == stream.settings.transform_version %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {% set summary = 'UNCHANGED: backfill ' ~ tojson(id) ~ ' is already batch ' ~ row.batch %}
        {{ return(tidemark._conclude(stream, summary, dict(tidemark._public_fields(row), repeated=true))) }}
    {% endfor %}

    {% set batch = tidemark._judge_changes(stream, state, staged, {
        'may_correct': 'entry._tidemark_batch <= ' ~ (state.old_logic_to or 0)
            ~ ' and entry._tidemark_batch in (select batch from ' ~ stream.ledger ~ " where outcome = 'backfilled')",
    }) %}
    {% set recorded = tidemark._commit(stream, state, tidemark._publish(stream, state, batch, dict(
        tidemark._hold_fields(state.hold),
        outcome='backfilled', backfill_id=id, digest=digest, explanation='from ' ~ changes,
        **signature
    ))) %}
    {{ return(tidemark._conclude(
        stream, tidemark._summary([recorded]), dict(tidemark._public_fields(recorded), repeated=false)
    )) }}
{% endmacro %}
