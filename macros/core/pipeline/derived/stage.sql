{# What the model gives in the window is an extract of that part of the table. Only what differs from it is staged. #}
{% macro _stage_derivation(stream, rows, window) %}
    {# A held batch comes back as its evidence, which has its tombstones. #}
    {% if not window.basis %}
        {{ return(tidemark._as_extract(
            stream, tidemark._batch(stream, rows, window), tidemark._keys_in_scope(stream, [])
        )) }}
    {% endif %}

    {% set compared = tidemark._compared_by_key(stream, rows, window) %}
    {% set batch, counts, differing = compared.batch, compared.counts, tidemark._differing(stream, compared) %}
    {% set inputs = {} %}
    {% for id, input in window.basis.inputs.items() if input.position is not none %}
        {% do inputs.update({id: dict(input, position=input.position_as_read(input))}) %}
    {% endfor %}
    {{ return(dict(
        batch,
        window=dict(
            batch.window,
            to=tidemark._position_of_inputs(inputs),
            logic=dict(window.logic, stamps=compared.stamps | map(attribute='name') | list)
        ),
        staged=differing.table,
        changed=differing.table,
        unchanged_rows=counts.given - differing.rows,
        fields={'explanation': tidemark._way(window.logic)},
        extract={
            'digest': none, 'rows': counts.given, 'flaws': none, 'unreadable': 0, 'taken_at': none,
            'in_scope': compared.stored,
            'absent': '(select ' ~ tidemark._list(stream.key) ~ ' from ' ~ batch.staged ~ ' where '
                ~ ('_tidemark_deleted is null' if counts.absent else 'false') ~ ')',
        }
    )) }}
{% endmacro %}


{#
    The comparison, with the model's `stamps`. It is made again in two rare cases: if a key has rows outside the scopes,
    and if the stamps are not those that it passed over. A new one is stored once, so that every row has a stamp there.
#}
{% macro _compared_by_key(stream, rows, window) %}
    {% set basis, before = window.basis, window.basis.last.logic.get('stamps') %}
    {% set assumed = tidemark._named_columns('stamps', before, stream.payload, []) %}
    {% set compared = tidemark._compared(stream, rows, window, assumed) %}
    {% set stamps = tidemark._stamps_in(stream, basis.proof, compared, assumed) %}

    {% set ignored = stamps if before is none and basis.state.last_applied else assumed | select('in', stamps) | list %}
    {% set strays = tidemark._scopes_of_stray_keys(stream, basis.state, window.scopes, compared.batch.staged)
        if window.scopes else [] %}
    {% if strays or ignored != assumed %}
        {% set window = dict(window, scopes=window.scopes + strays) if strays else window %}
        {% set rows = tidemark._conformed(stream, tidemark._read_derivation(stream, window)) %}
        {% set compared = tidemark._compared(stream, rows, window, ignored) %}
    {% endif %}
    {{ return(dict(compared, stamps=stamps)) }}
{% endmacro %}


{# A proof names the stamps. Without one their values tell, and a new one shows in that no row is as it was. #}
{% macro _stamps_in(stream, proof, compared, assumed) %}
    {% if stream.query.get('is_saved') or not compared.counts.given %}
        {{ return(assumed) }}
    {% elif not (proof.whole or proof.get('is_trusted')) %}
        {{ return(tidemark._named_columns('stamps', proof.stamps, stream.payload, [])) }}
    {% endif %}
    {% set may_be_new = not compared.counts.same and compared.batch.window.scopes is none %}
    {% set suspects = tidemark._may_be_stamps(stream) if may_be_new else assumed %}
    {{ return(tidemark._stamps(
        stream, suspects, compared.batch.staged ~ ' where _tidemark_deleted is not null', compared.counts.given
    ) if suspects else []) }}
{% endmacro %}


{# The judged batch `is_repeat` if it has nothing for the ledger: no change, no other bad row, no new position. #}
{% macro _judge_derivation(stream, state, batch) %}
    {% set window, last = batch.window, (batch.window.basis or {}).get('last') %}
    {% if not window.basis %}
        {{ return(tidemark._judge_extract(stream, state, batch)) }}
    {% endif %}
    {% set unstamped = dict(stream, content=stream.content | rejectattr('name', 'in', window.logic.stamps) | list) %}
    {% set judged = tidemark._judge_whole_extract(dict(stream, table=batch.extract.in_scope), state, batch) %}
    {% set flaws = tidemark._digest(
        dict(unstamped, content=unstamped.content + [tidemark._column('_tidemark_problem', 'text')]),
        judged.judged ~ " where _tidemark_verdict in ('invalid', 'conflict')"
    ).digest if judged.counts.rows_quarantined else none %}

    {# Without a proof nothing rests on the query, which a literal may change on every run. #}
    {% set is_same_logic = dict(window.logic, sql=none) == dict(last.logic, sql=none) if window.logic.unproved
        else window.logic == last.logic and last.transform_version == stream.settings.transform_version %}
    {{ return(dict(
        judged,
        extract=dict(judged.extract, flaws=flaws),
        is_repeat=not judged.counts.rows_applied and flaws == last.flaws and window.to == state.checkpoint
            and is_same_logic
    )) }}
{% endmacro %}


{# One that has to wait gives up its checkpoint, so that the first run after the hold recomputes everything. #}
{% macro _rebuild_derivation(stream, state, to_checkpoint) %}
    {% set inputs = tidemark._inputs(stream) %}
    {% if tidemark._waits(stream, inputs) %}
        {{ return([tidemark._starting_over(stream, state, 'a full refresh waits for a held input')]) }}
    {% endif %}
    {% set window = tidemark._derivation(stream, state, inputs, cause='it is a full refresh') %}
    {% set staged = tidemark._stage_derivation(stream, tidemark._conformed(stream, tidemark._read(stream)), window) %}
    {{ return(tidemark._publish(
        stream, state, tidemark._judge_as_corrections(stream, state, staged, state.batch), {'outcome': 'rebuilt'}
    )) }}
{% endmacro %}


{% macro _starting_over(stream, state, explanation) %}
    {{ return(tidemark._record(stream, state, dict(
        tidemark._hold_fields(none), outcome='resynced', cursor_to=none, explanation=explanation
    ))) }}
{% endmacro %}
