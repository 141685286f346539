{#
    The writes that keep the staged rows whole as evidence, and leave the table and the checkpoint as they are. With a
    partial batch go the tombstones that it implies, so that a decision need not know its scopes.
#}
{% macro _hold(stream, state, batch, finding) %}
    {% set is_staged_whole = batch.extract and batch.extract.digest %}
    {% set content = batch.extract if is_staged_whole else tidemark._digest(stream, batch.staged) %}
    {% set evidence, rows = [batch.staged], content.rows - (batch.dropped_rows if is_staged_whole else 0) %}
    {% if batch.extract and batch.extract.in_scope %}
        {% do evidence.append(batch.judged ~ " as judged where _tidemark_effect = 'delete' and not "
            ~ tidemark._is_among(stream.key, batch.staged, 'judged')) %}
        {% set rows = rows + tidemark._value('select count(*) from ' ~ evidence[1], 'Count the keys that it lacks.') %}
    {% endif %}

    {% set writes = [] %}
    {% for part in evidence %}
        {% do writes.append(tidemark._quarantine(stream, state.next_batch, part, "'held'")) %}
    {% endfor %}
    {{ return(writes + [
        tidemark._record(stream, state, dict(
            tidemark._batch_facts(state, batch),
            outcome='held',
            reason=finding.reason,
            explanation=finding.figures,
            held_to=batch.window.to,
            held_batch=state.next_batch,
            incident=finding.incident or (state.hold.incident if state.hold else state.next_batch),
            rows_read=rows,
            rows_quarantined=rows,
            rows_applied=0,
            rows_corrected=0,
            rows_stale=0,
            rows_duplicate=0,
            digest=content.digest,
            _fingerprint=tidemark._fingerprint(stream, state, batch)
        )),
    ]) }}
{% endmacro %}


{# Whether this is the held batch again, with nothing changed that could change its verdict. #}
{% macro _is_still_held(stream, state, batch) %}
    {% set hold, extract = state.hold, batch.extract %}

    {# A partial extract takes the place of a held one only if it speaks for all the same rows. #}
    {% if stream.scope and hold.held_to != batch.window.to and tidemark._value(
        'select count(*) from ' ~ stream.quarantine ~ ' where _tidemark_batch = ' ~ hold.batch
            ~ ' and _tidemark_problem is null and not ' ~ tidemark._is_in_scope(batch.window.scopes[0]),
        'See whether it covers what is held.'
    ) %}
        {{ return(true) }}
    {% endif %}

    {# Without a cursor the position is a digest, which a column that tells the run would always change. #}
    {% if stream.cursor and hold.held_to != batch.window.to %}
        {{ return(false) }}
    {% endif %}

    {# A held extract that the source has since purged is not an empty one. #}
    {% if extract and stream.cursor and hold.copy_rows and not extract.rows %}
        {{ return(true) }}
    {% endif %}

    {# No gate would stop a retracted batch, so editing the model must not release it. Only other rows do. #}
    {% if hold.reason == 'retracted' %}
        {{ return(extract and hold.digest == extract.digest) }}
    {% endif %}
    {% set is_mended = hold.reason == 'bad_rows' and not batch.counts.rows_quarantined and not hold.copy_unreadable %}
    {{ return(not is_mended and hold['_fingerprint'] == tidemark._fingerprint(stream, state, batch)) }}
{% endmacro %}


{#
    All that a held batch's verdict rests on. Only a run's first batch has an overlap, so what that merely reads again
    is no part of it.
#}
{% macro _fingerprint(stream, state, batch) %}
    {% set window, unstamped = batch.window, tidemark._unstamped(stream, state, batch.staged) %}
    {% set rows -%}
        {%- if window.overlap -%}
        (
            select * from {{ batch.judged }} as judged
            where
                (_tidemark_verdict <> 'duplicate' or {{ tidemark._cursor_is(stream, '>', state.checkpoint) }})
                and not {{ tidemark._any('is_implied', stream, 'judged') or 'false' }}
        ) as news
        {%- else %}{{ batch.changed if stream.version else batch.staged }}{% endif -%}
    {%- endset %}
    {% set is_digested = batch.extract and batch.extract.digest and unstamped.content == stream.content %}
    {% set unstaged = [batch.unchanged_rows, tidemark._digest(
        dict(stream, content=[]), batch.extract.absent ~ ' as absent_keys'
    )] if batch.extract and batch.extract.absent else [] %}
    {% set judging = stream.settings.items() | selectattr(0, 'in', tidemark._settings_with('judges')) %}
    {{ return(local_md5(tidemark._json([
        (batch.extract if is_digested else tidemark._digest(unstamped, rows)).digest,
        dict(judging | rejectattr(1, 'none') | list),
        batch.is_news and batch.fields,
        not window.gap,
        window.expected_rows,
        window.unreadable_rows,
        tidemark._flaws(unstamped, rows),
    ] + unstaged, sort_keys=true))) }}
{% endmacro %}
