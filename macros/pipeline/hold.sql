{# The writes that keep the staged rows whole as evidence, and leave the table and the checkpoint as they are. #}
{% macro _hold(stream, state, batch, finding) %}
    {% set content = batch.extract or tidemark._digest(stream, batch.staged) %}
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
            _fingerprint=tidemark._fingerprint(stream, state, batch)
        )),
    ]) }}
{% endmacro %}


{# Whether this is the held batch again, with nothing changed that could change its verdict. #}
{% macro _is_still_held(stream, state, batch) %}
    {% set hold, extract = state.hold, batch.extract %}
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
    is no part of it. Nor is the gate `rewound`, which judges no batch.
#}
{% macro _fingerprint(stream, state, batch) %}
    {% set window, unstamped = batch.window, tidemark._unstamped(stream, state, batch.staged) %}
    {% set rows = batch.staged if not window.overlap else '(select * from ' ~ batch.judged
        ~ " where _tidemark_verdict <> 'duplicate' or " ~ tidemark._cursor_is(stream, '>', state.checkpoint)
            ~ ') as news' %}
    {% set gates = dict(stream.settings.gates.items() | rejectattr(0, 'equalto', 'rewound')) %}
    {% set is_digested = batch.extract and unstamped.content == stream.content %}
    {{ return(local_md5(tojson([
        (batch.extract if is_digested else tidemark._digest(unstamped, rows)).digest,
        dict(stream.settings, gates=gates),
        not window.gap,
        window.expected_rows,
        window.unreadable_rows,
    ] + [tidemark._flaws(unstamped, rows)] | reject('equalto', 'none') | list, sort_keys=true))) }}
{% endmacro %}
