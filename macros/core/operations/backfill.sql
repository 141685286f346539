{# Merges the changes in `relation` by version. The checkpoint and any hold stay as they are. #}
{% macro _backfill(stream, signature, relation, id, dry_run) %}
    {% if not stream.version %}
        {% do tidemark._fail(stream.subject, "backfill merges by version, "
            ~ "and in mode 'extracts' an old row would win as the newest. To replace the state, use resync.") %}
    {% elif not id | string | trim %}
        {% do tidemark._fail(stream.subject, 'the backfill has no id. Give it a name, by which a repeat is known.') %}
    {% endif %}

    {% set state = tidemark._state(stream) %}
    {% set changes = tidemark._named_relation(stream, relation) %}
    {% set optional = stream.place | reject('in', stream.identity + stream.home) | list %}
    {% set rows = tidemark._stand_in(stream, changes, optional) %}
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
        {% set nothing = {'keys': 0, 'samples': []} %}
        {{ return(tidemark._conclude(
            stream, summary, dict(tidemark._public_fields(row), repeated=true, revived=nothing, added=nothing), dry_run
        )) }}
    {% endfor %}

    {% set batch = tidemark._judge_changes(stream, state, staged, {
        'may_correct': 'entry._tidemark_batch <= ' ~ (state.old_logic_to or 0)
            ~ ' and entry._tidemark_batch in (select batch from ' ~ stream.ledger ~ " where outcome = 'backfilled')",
    }) %}
    {% set made_live = {
        'revived': tidemark._made_live(stream, batch, was_known=true),
        'added': tidemark._made_live(stream, batch, was_known=false),
    } %}
    {% set writes = tidemark._publish(stream, state, batch, dict(
        tidemark._hold_fields(state.hold),
        outcome='backfilled', backfill_id=id, digest=digest, explanation='from ' ~ changes,
        **signature
    )) %}
    {% set recorded = writes[-1].row if dry_run else tidemark._commit(stream, state, writes) %}
    {{ return(tidemark._conclude(
        stream,
        ('Dry run: ' if dry_run else '') ~ tidemark._backfill_summary(stream, recorded, made_live, dry_run),
        dict(tidemark._public_fields(recorded), repeated=false, **made_live),
        dry_run
    )) }}
{% endmacro %}


{# How many `keys` the batch makes live, with `samples`: of those that have a tombstone, or of those never seen. #}
{% macro _made_live(stream, batch, was_known) %}
    {% set query %}
        select {{ tidemark._as_texts(stream.key, 'key') }}, count(*) over () as found
        from {{ batch.judged }} as judged
        where
            _tidemark_effect = 'insert'
            and {{ 'not ' if not was_known }}{{ tidemark._is_among(stream.key, tidemark._states(stream), 'judged') }}
        order by {{ tidemark._list(stream.key) }}
        limit {{ tidemark._sample_size() }}
    {% endset %}
    {% set rows, samples = tidemark._rows(query), [] %}
    {% for row in rows %}
        {% do samples.append(tidemark._values_of(row, stream.key, 'key')) %}
    {% endfor %}
    {{ return({'keys': rows[0].found if rows else 0, 'samples': samples}) }}
{% endmacro %}


{# A stream that began after a key's delete has no tombstone for it, so only a person can tell that it is gone. #}
{% macro _backfill_summary(stream, recorded, made_live, dry_run) %}
    {% set sentences = [tidemark._summary([recorded])] %}
    {% for found, words in [
        (made_live.revived, 'It brings %s back to life'), (made_live.added, 'It adds %s that the stream has never had'),
    ] if found['keys'] %}
        {% set shown = [] %}
        {% for key in found.samples %}
            {% do shown.append(tidemark._shown(key.items() | map('join', '=') | join(', '))) %}
        {% endfor %}
        {% set others = found['keys'] - shown | length %}
        {% do sentences.append(words | format(tidemark._count(found['keys'], 'key')) ~ ': ' ~ shown | join('; ')
            ~ (' and ' ~ tidemark._count(others) ~ ' more' if others else '')) %}
    {% endfor %}
    {% if sentences | length > 1 %}
        {% do sentences.append('Check that the source still has those: a key whose delete was never read stays live. '
            ~ ('Add such deletes to the backfill.' if dry_run
                else 'To undo this, run `tidemark retract ' ~ stream.name ~ ' --batch ' ~ recorded.batch ~ '`.')) %}
    {% endif %}
    {{ return(sentences | join('. ')) }}
{% endmacro %}
