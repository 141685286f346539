{#
    Carries a stream over from the layout that it is stored by to that of its model. All is checked before the first
    write. Where statements commit one by one, those before the ledger's row only add columns and fill in NULLs.
#}
{% macro _migrate(declared, signature, position, fill, dry_run, sql) %}
    {% set stored = tidemark._stored_for_migration(declared) %}
    {% set sql = sql or tidemark._saved_sql_if_current(declared) %}
    {% set old, new = tidemark._as_stored(declared, stored), tidemark._migrated(declared, stored, sql) %}
    {% set state, changes = tidemark._state(old), tidemark._layout_changes(old.layout, new.layout) %}
    {# The order of a key's columns is no part of a layout. #}
    {% set old = old if 'unique_key' in changes
        else dict(old, key=new.key, identity=new.key + old.version | reject('in', new.key) | list) %}
    {% set is_moved = 'cursor' in changes or 'partition' in changes %}
    {% do tidemark._require_migratable(new, state, changes, is_moved, position) %}

    {% set carried = tidemark._carried(old, new, stored, fill) %}
    {% set batch = tidemark._new_winners(old, new, state, carried, 'version' in changes) %}
    {# The source may lack the keys that were filled in. A full refresh must not undo those rows, such as deletes. #}
    {% set move = tidemark._new_checkpoint(old, new, state, carried, position, sql) if is_moved
        else {'outcome': 'resynced'} if new.version and 'unique_key' in changes and carried.rows_filled else {} %}

    {% set explanation = tidemark._layout_changes_in_words(changes) %}
    {% set fields = dict(
        dict(signature, outcome='migrated', explanation=explanation, cursor_to=state.checkpoint), **move
    ) %}
    {% set facts = {
        'changes': changes, 'cursor': fields.cursor_to, 'rows_filled': carried.rows_filled,
        'keys_corrected': batch.counts.rows_corrected, 'batch': none if dry_run else state.next_batch,
    } %}
    {% if not dry_run %}
        {% set stem = tidemark._hand_subscribers_over(old, state, is_rekeyed='unique_key' in changes)
            if 'unique_key' in changes or 'version' in changes else none %}
        {% set writes = tidemark._publish(new, state, batch, dict(fields, _fingerprint=stem)) %}
        {% call tidemark._together() %}
            {% do tidemark._refit(old, new, carried) %}
            {% do tidemark._outdate_derived_models(new) if carried.rows_filled or facts.keys_corrected %}
            {% do tidemark._commit(new, state, writes) %}
        {% endcall %}
    {% endif %}

    {% set sentences = [('Dry run: ' if dry_run else '') ~ 'MIGRATED: ' ~ explanation] %}
    {% for applies, sentence in [
        (is_moved, 'It reads on after ' ~ tidemark._shown(fields.cursor_to)),
        (carried.rows_filled, 'Values are filled in for ' ~ tidemark._count(carried.rows_filled, 'stored version')),
        (facts.keys_corrected, 'The new version corrects ' ~ tidemark._count(facts.keys_corrected, 'key')),
        (
            'version' in changes and state.horizon is not none,
            'Pruned versions took no part: a full refresh ranks those that the source still has'
        ),
        (fields.outcome == 'resynced', 'As after a resync, a full refresh will leave the stored rows as they are'),
    ] if applies %}
        {% do sentences.append(sentence) %}
    {% endfor %}
    {{ return(tidemark._conclude(new, sentences | join('. ') ~ '.', facts, dry_run)) }}
{% endmacro %}


{# It cannot be opened, since its settings and storage no longer fit. #}
{% macro _stored_for_migration(stream) %}
    {% do tidemark._lock(stream.table) %}
    {% do tidemark._at('before_writing', stream) %}
    {% set stored = tidemark._stored(stream) %}
    {% set awaited = tidemark._at('awaits_run', stream, stored) %}
    {% if awaited %}
        {% do tidemark._refuse_until_run(stream, awaited[0]) %}
    {% elif not stored.ledger or not tidemark._stored_layout(stream) %}
        {% do tidemark._fail(stream.subject, 'it has stored nothing in ' ~ stream.table.schema
            ~ ', so there is nothing to migrate. Run it.') %}
    {% endif %}
    {% do tidemark._require_readable(stream, stored) %}
    {% set has_table = stored.table and not tidemark._is_foreign(stored) %}
    {% if has_table %}
        {% do tidemark._finish_commit(stream, stored) %}
        {% do tidemark._upgrade(stream) %}
    {% endif %}
    {% if not (has_table and tidemark._columns_of(stream.tombstones)) %}
        {% do tidemark._fail(stream.subject, 'its own table ' ~ (stream.tombstones if has_table else stream.table)
            ~ ' is missing. Change the model back, run it to restore the table, and then migrate.') %}
    {% endif %}
    {{ return(stored) }}
{% endmacro %}


{# The stream as it will be: its stored columns, and those of the query `sql` that its settings now name. #}
{% macro _migrated(declared, stored, sql) %}
    {% set columns = tidemark._stored_columns(stored) %}
    {% set query = tidemark._query(declared, sql) if sql else none %}
    {% set wanted = tidemark._with_columns(declared, query.columns, query) if query else none %}
    {% for setting in ['unique_key', 'cursor', 'version', 'partition'] if not query %}
        {% set missing = [] %}
        {% do tidemark._named_columns(setting, declared.settings[setting], columns, missing) %}
        {% do tidemark._fail(declared.subject, setting ~ ' has a column that is not stored. Use the command '
            ~ '`tidemark migrate`, which compiles the model; or change the setting back, add the column in a run, '
            ~ 'and then migrate.') if missing %}
    {% endfor %}
    {% if not query %}
        {{ return(tidemark._with_columns(declared, columns)) }}
    {% endif %}

    {% set named = (wanted.identity + wanted.place + wanted.scope + wanted.flags + wanted.ignore_changes
        + [wanted.valid_from, wanted.published_at] | select | list)
        | unique(case_sensitive=true, attribute='name') | list %}
    {% set changes = tidemark._column_changes(stored.journal, named) %}
    {% do tidemark._require_alterable(wanted, changes.widened, changes.retyped) %}
    {% for column in tidemark._column_changes(columns, named).added %}
        {% do columns.append(tidemark._find_column(stored.journal, column.name) or column) %}
    {% endfor %}
    {# Erased keys stay out by the columns that were the key then, so the query must still return those. #}
    {% do tidemark._salts(wanted) %}
    {{ return(tidemark._with_columns(declared, columns, query)) }}
{% endmacro %}


{% macro _require_migratable(stream, state, changes, is_moved, position) %}
    {% set hold = state.hold %}
    {% if not changes %}
        {% do tidemark._fail(stream.subject, 'its unique_key, version, cursor and partition are those that it is '
            ~ 'stored by, so there is nothing to migrate. Change the model first. '
            ~ 'To move the checkpoint, use resync.') %}
    {% elif 'mode' in changes %}
        {% do tidemark._refuse_layout(stream, changes) %}
    {% elif hold and not (is_moved and hold.reason in ('gap', 'rewound')) %}
        {% do tidemark._fail(stream.subject, 'batch ' ~ hold.batch ~ ' is held, and was judged by the old settings. '
            ~ 'Change them back, end the hold with `tidemark resolve ' ~ stream.name ~ '`, and then migrate.') %}
    {% elif ('version' in changes or ('partition' in changes and tidemark._truncate_scope(stream)))
        and tidemark._recorded_truncates(stream, state, ['stands', 'retracted']) %}
        {% do tidemark._fail(stream.subject, 'it has had a truncate, which has no place in a new version or partition. '
            ~ 'Keep those as they were, or start over with `tidemark reset ' ~ stream.name ~ '`.') %}
    {% elif position is not none and not (is_moved and stream.cursor) %}
        {% do tidemark._fail(stream.subject, 'a position was given, but it has no new cursor. Leave that out.') %}
    {% endif %}
{% endmacro %}


{# Gives the stream's tables and snapshots the columns, values and indexes that the new layout rests on. #}
{% macro _refit(old, new, carried) %}
    {% set tables, keyed, unindex = [], [new.tombstones, new.table], tidemark._engine().drop_unique_index %}
    {% for relation in [new.journal, new.quarantine] + tidemark._snapshots_of(new) + keyed %}
        {% do tidemark._lock(relation) %}
        {% set existing = tidemark._columns_of(relation) %}
        {% if existing %}
            {% do tables.append(relation) %}
            {% do tidemark._align(
                relation, existing, tidemark._column_changes(existing, new.columns).added, keep_old_values=false
            ) %}
        {% endif %}
    {% endfor %}

    {% for relation in keyed if unindex and old.key != new.key %}
        {% do unindex(relation, old.key) %}
    {% endfor %}
    {% for filling in carried.fillings %}
        {% set name = filling.column.sql %}
        {% for relation in tables %}
            {% do tidemark._execute(tidemark._sql(
                'update_from', relation, filling.table, name ~ ' = source._tidemark_value',
                'target.' ~ name ~ ' is null and ' ~ tidemark._match(filling.by, 'target', 'source')
            )) %}
        {% endfor %}
        {# Rows that were turned down must still be known when they are read again. #}
        {% do tidemark._execute('update ' ~ new.quarantine ~ ' set ' ~ name ~ ' = ' ~ filling.given
            ~ ' where ' ~ name ~ ' is null') if filling.given %}
    {% endfor %}

    {% do tidemark._index(new.journal, tidemark._list(new.identity)) if old.identity != new.identity %}
    {% for relation in tables[2:] if old.key != new.key %}
        {% do tidemark._index(relation, tidemark._list(new.key), unique=relation in keyed) %}
    {% endfor %}
{% endmacro %}
