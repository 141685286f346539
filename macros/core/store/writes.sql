{#
    A step that changes a stream returns writes, and _commit has the engine's strategy carry out a list of them, all
    or none. Each has a `kind`, and says `why`:
      append     adds `rows`, a query for `names` that reads only work tables, to `relation`. Their values in the one
                 column `by` are new to `relation`; by default, their batch is
      remove     deletes the rows of `relation` for which `condition` holds. That reads only work tables, and knows the
                 row by the relation's own name
      replace    gives the keys in the relation `replaced` the states in `rows`; a key without one leaves the table.
                 If `is_from_journal`, `rows` reads the journal up to `batch`, with what the commit appends to it.
                 Two states of a `key` are the same if they agree in the columns `telling`. Unless it `is_whole`,
                 `rows` may lack a key. `buried` has the keys that have or get a tombstone, or is none if none does
      record     adds `row` to the ledger. If that publishes a batch, it is the write's `judged`
#}

{# `role` is 'journal' or 'quarantine'. #}
{% macro _append(stream, role, rows, why) %}
    {{ return({
        'kind': 'append', 'name': role, 'relation': stream[role], 'names': tidemark._stored_names(stream, role),
        'rows': rows, 'why': why,
    }) }}
{% endmacro %}


{# With the number of `rows` that it would take now. #}
{% macro _remove(relation, condition) %}
    {% set query = 'select count(*) from ' ~ relation ~ ' where ' ~ condition %}
    {{ return({
        'kind': 'remove', 'name': 'removals', 'relation': relation, 'condition': condition,
        'rows': tidemark._value(query, 'Count the rows that go.'), 'why': 'Remove them.',
    }) }}
{% endmacro %}


{# Without `rows`, each key that the batch writes to gets the state that the journal then gives it. #}
{% macro _replace(stream, batch, keys=none, rows=none) %}
    {% set keys = keys or tidemark._touched(stream, batch - 1, batch) %}
    {{ return({
        'kind': 'replace', 'name': 'table', 'relation': stream.table, 'names': tidemark._stored_names(stream, 'table'),
        'key': stream.key, 'telling': stream.order + stream.inherited, 'replaced': keys, 'buried': keys,
        'rows': rows or tidemark._state_from_journal(stream, keys, up_to=batch), 'is_from_journal': not rows,
        'is_whole': rows is not none, 'batch': batch, 'why': 'Put in the new state of each key.',
    }) }}
{% endmacro %}


{# The writes, with each replacement that bears on tombstones as one for those, and then one for the live rows. #}
{% macro _by_table(stream, writes) %}
    {% set divided = [] %}
    {% for write in writes %}
        {% if write.buried %}
            {% set states = 'select * from (' ~ write.rows ~ ') as key_state where ' %}
            {% do divided.append(dict(
                write, name='tombstones', relation=stream.tombstones, replaced=write.buried,
                rows=states ~ '_tidemark_deleted', is_whole=false, why='Put in a tombstone for each deleted key.'
            )) %}
            {% do divided.append(dict(write, rows=states ~ 'not _tidemark_deleted', is_whole=false)) %}
        {% else %}
            {% do divided.append(write) %}
        {% endif %}
    {% endfor %}
    {{ return(divided) }}
{% endmacro %}


{#
    The only write that moves a checkpoint, or opens or ends a hold. What `fields` leaves out stays as it was, so the
    newest row always tells the whole state.
#}
{% macro _record(stream, state, fields) %}
    {% set row = dict(
        tidemark._hold_fields(state.hold),
        batch=state.next_batch,
        cursor_from=state.checkpoint,
        cursor_to=state.checkpoint,
        run_id=invocation_id,
        transform_version=stream.settings.transform_version,
        recorded_at=state.now,
        format_version=tidemark._format_version(),
        _layout=stream.layout,
        _target=target.name,
        _outdated=state.outdated,
        _outdated_at=state.outdated_at,
        _doubts=tidemark._json(state.doubts) if state.doubts else none
    ) %}
    {% for name in tidemark._ledger_columns() if name.startswith('rows_') %}
        {% do row.update({name: 0}) %}
    {% endfor %}
    {{ return({'kind': 'record', 'row': dict(row, **fields), 'why': 'Record the batch, and with it the checkpoint.'}) }}
{% endmacro %}


{# Carries out `writes`, made from `state`, and returns the last ledger row, if any. Work tables do not outlast it. #}
{% macro _commit(stream, state, writes) %}
    {% if not writes %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {{ return(none) }}
    {% endif %}
    {% set upgrades = tidemark._upgrading_writes(stream, state.format_version)
        if state.format_version != tidemark._format_version() else [] %}
    {% set writes = tidemark._with_outdated(stream, state, writes)
        if tidemark._may_outdate(stream, state, writes) else writes %}
    {% set rows = writes | selectattr('kind', 'equalto', 'record') | map(attribute='row') | list %}
    {% for write in writes if write.kind == 'replace' and (stream.node.config.get('contract') or {}).enforced %}
        {% set narrowed = tidemark._narrowed_by_contract(stream) %}
        {% set write = tidemark._replace(tidemark._with_appended(stream, writes), rows[0].batch)
            if narrowed and write.is_from_journal else write %}
        {% do tidemark._require_room_in_contract(stream, narrowed, write.rows, 'round the values in the query') %}
    {% endfor %}
    {% set unmoved = tidemark._record(stream, state, {
        'explanation': 'for batch ' ~ rows[0].batch ~ ', up to '
            ~ tidemark._shown(rows[0].held_to or rows[0].cursor_to),
        'transform_version': rows[0].transform_version,
    }) %}
    {% set strategy = tidemark._engine().commit %}
    {% set writes = tidemark._foreseen(stream, writes) if strategy.finish else writes %}
    {% do strategy.commit(
        dict(tidemark._ledger_of(stream), unmoved=unmoved.row),
        upgrades + (tidemark._by_table(stream, writes) if writes | selectattr('buried') | list else writes)
    ) %}
    {{ return(rows[-1]) }}
{% endmacro %}


{# Whether `writes` can change which rows are out of date. A usual batch cannot, and is spared the search. #}
{% macro _may_outdate(stream, state, writes) %}
    {% set published, outcome = writes | selectattr('judged') | map(attribute='row') | list, writes[-1].row.outcome %}
    {% if published | selectattr('rows_quarantined') | list or published | selectattr('copy_unreadable') | list %}
        {{ return(true) }}
    {% endif %}
    {% set only_adds = outcome == 'published' and not writes | selectattr('kind', 'equalto', 'remove') | list %}
    {% if published | selectattr('after_deletes') | list
        and not (only_adds and tidemark._is_seen_out_of_order(tidemark._with_appended(stream, writes))) %}
        {{ return(true) }}
    {% endif %}
    {% set is_usual = outcome in ('published', 'unchanged') and state.doubts %}
    {# An undoing goes back to what was known then. A script has yet to add the columns of a migration. #}
    {{ return(
        (state.doubts.is_open or (state.last_set_aside and not is_usual))
        and (published or writes | selectattr('kind', 'in', ['remove', 'replace']) | list)
        and outcome != 'undone' and '_tidemark_script' not in tidemark._memory()
    ) }}
{% endmacro %}


{% macro _with_outdated(stream, state, writes) %}
    {% set fields, told = tidemark._outdated_fields(
        stream, state, tidemark._by_table(stream, tidemark._foreseen(stream, writes))
    ), [] %}
    {% for write in writes %}
        {% do told.append(dict(write, row=dict(write.row, **fields)) if write.kind == 'record' else write) %}
    {% endfor %}
    {{ return(told) }}
{% endmacro %}


{# The writes with rows that can be read before any is carried out, as they must be for another runner to finish. #}
{% macro _foreseen(stream, writes) %}
    {% set appends, foreseen = writes | selectattr('name', 'equalto', 'journal') | list, [] %}
    {% for write in writes %}
        {% do foreseen.append(tidemark._replace(tidemark._with_appended(stream, writes), write.batch)
            if write.is_from_journal and appends else write) %}
    {% endfor %}
    {{ return(foreseen) }}
{% endmacro %}


{#
    The ledger as a commit strategy takes it. `find_table(stream, path)` finds one of the stream's own tables.
    _commit adds `unmoved`, a row that leaves the stream where it stands.
#}
{% macro _ledger_of(stream) %}
    {{ return({
        'relation': stream.ledger, 'types': tidemark._ledger_columns(), 'subject': stream.subject,
        'owner': stream.relation, 'appended_to': [stream.journal, stream.quarantine],
        'stream': stream, 'find_table': tidemark._own_table,
    }) }}
{% endmacro %}


{# The stream with its journal and table as they will be after `writes`, those of `batch`. It is only for reading. #}
{% macro _as_if(stream, batch, writes) %}
    {% set seen = tidemark._with_appended(stream, writes) %}
    {% for write in writes if write.kind == 'replace' %}
        {% set write = tidemark._replace(seen, batch) if write.is_from_journal else write %}
        {% set states = tidemark._work_table(
            stream.relation,
            'states_' ~ local_md5(write.rows)[:8],
            'select ' ~ write.names | join(', ') ~ ' from (' ~ write.rows ~ ') as key_state'
        ) %}
        {% set table -%}
            (
                select * from {{ tidemark._states(stream) }} as stored
                where not {{ tidemark._is_among(stream.key, write.replaced, 'stored') }}
                union all
                select * from {{ states }}
            )
        {%- endset %}
        {{ return(dict(seen, table=table, tombstones=none)) }}
    {% endfor %}
    {{ return(seen) }}
{% endmacro %}


{# The stream with what `writes` append to its journal. #}
{% macro _with_appended(stream, writes) %}
    {% set appended = writes | selectattr('name', 'equalto', 'journal') | map(attribute='rows') | list %}
    {% set entries = 'select ' ~ tidemark._stored_names(stream, 'journal') | join(', ') ~ ' from ' ~ stream.journal %}
    {{ return(dict(stream, journal='(' ~ ([entries] + appended) | join('\nunion all\n') ~ ')')) }}
{% endmacro %}
