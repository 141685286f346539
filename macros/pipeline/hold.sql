{# The writes that keep the staged rows whole as evidence, and leave the table and the checkpoint as they are. #}
{% macro _hold(stream, state, batch, finding) %}
    {% set content = tidemark._content(stream, batch) %}
    {{ return([
        tidemark._quarantine(stream, state.next_batch, batch.staged, "'held'"),
        tidemark._record(stream, state, dict(
            tidemark._batch_facts(state, batch),
            outcome='held',
            reason=finding.reason,
            explanation=finding.figures,
            held_to=batch.window.to,
            held_batch=state.next_batch,
            incident=finding.incident or (state.hold.incident if state.hold else state.next_batch),
            rows_read=content.rows,
            rows_quarantined=content.rows,
            rows_applied=0,
            rows_corrected=0,
            rows_stale=0,
            rows_duplicate=0,
            digest=content.digest,
            _fingerprint=tidemark._fingerprint(stream, state, batch, content)
        )),
    ]) }}
{% endmacro %}


{# Whether this is the held batch again, with nothing changed that could change its verdict. #}
{% macro _is_still_held(stream, state, batch) %}
    {% set hold, extract = state.hold, batch.extract %}
    {% if hold.held_to != batch.window.to %}
        {{ return(false) }}
    {% endif %}

    {# A held extract that the source has since purged is not an empty one. #}
    {% if extract and hold.copy_rows and not extract.rows %}
        {{ return(true) }}
    {% endif %}

    {# No gate would stop a retracted batch, so editing the model must not release it. Only other rows do. #}
    {% if hold.reason == 'retracted' %}
        {{ return(extract and hold.digest == extract.digest) }}
    {% endif %}
    {{ return(hold['_fingerprint'] == tidemark._fingerprint(stream, state, batch)) }}
{% endmacro %}


{# Only a run's first batch has an overlap, so what that merely reads again is no part of a batch's identity. #}
{% macro _fingerprint(stream, state, batch, content=none) %}
    {% set window = batch.window %}
    {% if window.overlap %}
        {% set is_news = "_tidemark_verdict <> 'duplicate' or " ~ tidemark._cursor_is(stream, '>', state.checkpoint) %}
        {% set content = tidemark._digest(
            stream, '(select * from ' ~ batch.judged ~ ' where ' ~ is_news ~ ') as news'
        ) %}
    {% endif %}
    {{ return(local_md5(tojson([
        (content or tidemark._content(stream, batch)).digest,
        stream.settings,
        not window.gap,
        window.expected_rows,
        window.unreadable_rows,
    ], sort_keys=true))) }}
{% endmacro %}


{# The batch's `digest` and number of `rows`. An extract has them from staging; changes need them only for a hold. #}
{% macro _content(stream, batch) %}
    {{ return(batch.extract or tidemark._digest(stream, batch.staged)) }}
{% endmacro %}
