{#
    The one way in which judged rows reach readers, whether from a run, a decision, a rebuild, a resync or a backfill.
    Returns the writes. By default the checkpoint moves to the end of the batch's window and any hold ends; `fields`
    can say otherwise.
#}
{% macro _publish(stream, state, batch, fields={}) %}
    {% set counts, number = batch.counts, state.next_batch %}
    {% set accepted = counts.rows_applied + counts.rows_stale %}
    {% set retracted = batch.withdrawals | map(attribute='entries') | sum %}
    {% set writes = batch.withdrawals | selectattr('entries') | list %}

    {% do writes.append(tidemark._journal_entries(stream, state, batch)) if accepted %}
    {% do writes.append(tidemark._quarantine(
        stream, number, batch.judged ~ " where _tidemark_verdict in ('invalid', 'conflict')",
        "coalesce('invalid: ' || _tidemark_problem, 'conflict')"
    )) if counts.rows_quarantined %}

    {% if retracted or (accepted and stream.inherited) %}
        {% do writes.append(tidemark._replace(stream, number)) %}
    {% elif counts.rows_applied %}
        {# The batch alone says what the new states are, which spares reading the journal. #}
        {% set winners = 'from ' ~ batch.judged ~ ' where _tidemark_effect is not null' %}
        {% set replacement = tidemark._replace(
            stream,
            number,
            keys='(select * ' ~ winners ~ ')',
            rows='select ' ~ tidemark._list(stream.row) ~ ', ' ~ number ~ ' as _tidemark_batch ' ~ winners
        ) %}
        {% set buried = '(select * ' ~ winners ~ " and _tidemark_effect <> 'update')" %}
        {% do writes.append(dict(replacement, buried=buried if counts.buried or counts.revived else none)) %}
    {% endif %}

    {% set row = dict(
        dict(tidemark._batch_facts(state, batch), **batch.fields),
        outcome='published' if accepted or batch.is_news or (counts.rows_quarantined and not batch.extract)
            else 'unchanged',
        cursor_to=batch.window.to,
        rows_retracted=retracted,
        **tidemark._hold_fields(none)
    ) %}
    {{ return(writes + [dict(tidemark._record(stream, state, dict(row, **fields)), judged=batch)]) }}
{% endmacro %}


{# What the ledger keeps of a judged batch, published or held. #}
{% macro _batch_facts(state, batch) %}
    {% set facts = dict(
        batch.counts,
        rows_late=batch.window.late_rows,
        published_at=batch.published_at,
        gates=none if batch.findings is none else tidemark._json(batch.findings)
    ) %}
    {{ return(dict(
        facts,
        digest=batch.extract.digest,
        _fingerprint=batch.extract.flaws,
        _logic=tidemark._json(batch.window.logic, true) if batch.window.logic else none,
        copy_position=batch.window.at or batch.window.to,
        copy_rows=batch.extract.rows,
        copy_unreadable=batch.extract.unreadable,
        copy_at=batch.extract.taken_at or state.now
    ) if batch.extract else facts) }}
{% endmacro %}


{% macro _journal_entries(stream, state, batch) %}
    {% set version = stream.version | first | default({}) %}
    {% set valid_from = tidemark._as_utc(version) if version.is_time else tidemark._time_of(state, batch) %}
    {% set entries %}
        select
            {{ tidemark._list(stream.row) }},
            {{ state.next_batch }} as _tidemark_batch,
            _tidemark_verdict,
            coalesce(_tidemark_valid_from, {{ valid_from }}) as _tidemark_valid_from,
            {{ tidemark._cast('null', 'integer') }} as _tidemark_withdraws
        from {{ batch.judged }}
        where {{ tidemark._is_accepted() }}
    {% endset %}
    {{ return(tidemark._append(stream, 'journal', entries, 'Add the accepted versions to the journal.')) }}
{% endmacro %}


{% macro _quarantine(stream, number, rows, reason) %}
    {% set kept %}
        select
            {{ tidemark._list(stream.row) }},
            {{ number }} as _tidemark_batch,
            {{ reason }} as _tidemark_reason,
            _tidemark_problem
        from {{ rows }}
    {% endset %}
    {{ return(tidemark._append(stream, 'quarantine', kept, 'Keep the rows that are not published.')) }}
{% endmacro %}


{#
    A write that withdraws the standing entries for which `condition` holds; its `entries` says how many. They are
    looked for in `seen`, if that is the stream as it will be after earlier writes.
#}
{% macro _withdrawal(stream, state, condition, seen=none) %}
    {% set withdrawn = tidemark._work_table(
        stream.relation,
        'withdrawn_' ~ local_md5(condition)[:8],
        'select * from (' ~ tidemark._entries(seen or stream) ~ ') as entry where ' ~ condition,
        'Find the entries to withdraw.'
    ) %}
    {% set rows %}
        select
            {{ tidemark._list(stream.row) }},
            {{ state.next_batch }} as _tidemark_batch,
            'retracted' as _tidemark_verdict,
            _tidemark_valid_from,
            _tidemark_batch as _tidemark_withdraws
        from {{ withdrawn }}
    {% endset %}
    {{ return(dict(
        tidemark._append(stream, 'journal', rows, 'Withdraw them.'),
        entries=tidemark._value('select count(*) from ' ~ withdrawn, 'Count them.')
    )) }}
{% endmacro %}
