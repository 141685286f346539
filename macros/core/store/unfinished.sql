{# What becomes of a commit that another runner has left half made. #}

{# Completes it. `before` is 'rebuild' or 'reset' if one of those is to follow, which may undo it instead. #}
{% macro _finish_commit(stream, stored, before=none) %}
    {% set finish = tidemark._engine().commit.finish %}
    {% if finish and finish(tidemark._ledger_of(stream), before) %}
        {% do tidemark._undo_commit(stream, stored) %}
        {# What was undone may have been a migration. #}
        {% do tidemark._require_same_layout(stream, tidemark._stored_layout(stream)) if before == 'rebuild' %}
    {% endif %}
{% endmacro %}


{# Takes the stream back to the last ledger row that is no claim, by a commit of its own. Nothing of a claim is used. #}
{% macro _undo_commit(stream, stored) %}
    {% set settled = dict(stream, ledger='(select * from ' ~ stream.ledger ~ " where outcome <> 'claimed')") %}
    {% set claimed, state = tidemark._state(stream), tidemark._state(settled) %}
    {% set last, layout = state.batch or 0, tidemark._stored_layout(settled) %}
    {% set is_undone, writes = '_tidemark_batch > ' ~ last, [] %}

    {% for role in ['journal', 'quarantine'] if stored[role] %}
        {% for removal in [tidemark._remove(stream[role], is_undone)] if removal.rows %}
            {% do tidemark._keep_undone(stream, stream[role], is_undone) %}
            {% do writes.append(removal) %}
        {% endfor %}
    {% endfor %}
    {% if stored.table and stored.journal and layout %}
        {% set old = dict(tidemark._as_stored(settled, stored), ledger=stream.ledger) %}
        {% do writes.append(tidemark._replace(old, last, keys=tidemark._touched(old, last, claimed.next_batch))) %}
    {% else %}
        {% for role in ['table', 'tombstones'] if stored[role] %}
            {% do writes.append(tidemark._remove(stream[role], is_undone)) %}
        {% endfor %}
    {% endif %}

    {% set as_stored = old or dict(stream, layout=layout or stream.layout or tidemark._stored_layout(stream)) %}
    {% set state = dict(state, next_batch=claimed.next_batch, now=claimed.now) %}
    {% do tidemark._commit(as_stored, state, writes + [tidemark._record(as_stored, state, {
        'outcome': 'undone', 'explanation': 'the claim in batch ' ~ claimed.batch,
    })]) %}
    {% do log('tidemark: ' ~ stream.subject ~ ': undid the claim in batch ' ~ claimed.batch ~ '.', info=true) %}
{% endmacro %}


{# The source may no longer have these rows. #}
{% macro _keep_undone(stream, table, is_undone) %}
    {% set kept = tidemark._aside(table, tidemark._aside_stamp()) %}
    {% do tidemark._copy_table(kept, table, is_undone) %}
    {% do log('tidemark: ' ~ stream.subject ~ ': kept the rows that are undone in ' ~ kept ~ '.', info=true) %}
{% endmacro %}
