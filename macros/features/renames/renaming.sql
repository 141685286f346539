{#
    Carries out the renames that a model declares, each as a commit of its own at the start of its run.
    Where statements commit one by one, each is skipped once it is done, and what tells that work is left goes last.
#}

{% macro _rename_stream(stream) %}
    {% set former = tidemark._former_stream(stream) %}
    {% if not former %}
        {{ return(tidemark._rename_after_reset(stream)) }}
    {% endif %}
    {% do tidemark._lock(former.table) %}
    {% do tidemark._lock(tidemark._outbox(former).subscribers) %}
    {% do tidemark._require_known_format(former) %}
    {% do tidemark._finish_commit(former, tidemark._stored(former)) %}
    {% do tidemark._upgrade(former) %}
    {% set moves = tidemark._moves(former, stream) %}

    {% set explanation = former.table.identifier ~ ' to ' ~ stream.table.identifier %}
    {% set state = tidemark._state(former) %}
    {% call tidemark._together() %}
        {% do tidemark._record_rename(former, state, tidemark._stored_layout(former), {
            'reason': 'model',
            'explanation': explanation,
            '_fingerprint': 'events of ' ~ tidemark._event_stem(former),
        }) if tidemark._is_unrecorded(former, state, explanation) %}
        {% do tidemark._move_progress(stream) %}
        {% for relation, identifier in moves %}
            {% do tidemark._rename(relation, identifier) %}
        {% endfor %}
    {% endcall %}
    {% do tidemark._end_rename(stream, explanation) %}
{% endmacro %}


{# A reset leaves no ledger, but the erased keys, the subscribers and what it set aside must go along all the same. #}
{% macro _rename_after_reset(stream) %}
    {% for former in tidemark._under_former_names(stream) if not tidemark._columns_of(stream.ledger)
        and former.table.identifier | lower not in tidemark._stream_names_beside(former.table)
        and not tidemark._columns_of(former.table) %}
        {% set moves = tidemark._moves(former, stream) %}
        {% call tidemark._together() %}
            {% for relation, identifier in moves %}
                {% do tidemark._rename(relation, identifier) %}
            {% endfor %}
        {% endcall %}
        {% do tidemark._end_rename(stream, former.table.identifier ~ ' to ' ~ stream.table.identifier) if moves %}
    {% endfor %}
{% endmacro %}


{# Pairs of a table that is still to move and its new name. #}
{% macro _moves(former, stream) %}
    {% set old, new = tidemark._tables(former), tidemark._tables(stream) %}
    {% set catalog, moves = tidemark._catalog(old + new), [] %}
    {# What a reset has set aside goes along, so that an erasure still finds it. #}
    {% for source, target in zip(
        tidemark._tables(former, lacking='outlives_reset'), tidemark._tables(stream, lacking='outlives_reset')
    ) %}
        {% for aside in tidemark._put_aside_as(source) %}
            {% set stamp = aside.identifier[-23:] %}
            {% set room = tidemark._engine().longest_name - stamp | length %}
            {% do moves.append((aside, tidemark._shortened(target.identifier, room) ~ stamp)) %}
        {% endfor %}
    {% endfor %}
    {% for source, target in zip(old, new) if source.identifier in catalog %}
        {% if target.identifier in catalog %}
            {% do tidemark._fail(stream.subject, source ~ ' cannot be renamed, because ' ~ target
                ~ ' exists. Drop or rename that, and run again.') %}
        {% endif %}
        {% do moves.append((source, target.identifier)) %}
    {% endfor %}
    {{ return(moves) }}
{% endmacro %}


{% macro _move_progress(stream) %}
    {% set former_id = 'model.' ~ stream.node.package_name ~ '.' ~ stream.settings.renamed_from %}
    {% for node in tidemark._readers(stream.node) if tidemark._is_follower(node) %}
        {% set progress = tidemark._progress_table(tidemark._relation_of(node)) %}
        {% do tidemark._execute(
            'update ' ~ progress ~ ' set stream = ' ~ tidemark._literal(stream.node.unique_id)
                ~ ' where stream = ' ~ tidemark._literal(former_id),
            'Have a follower go on from where it was.'
        ) if tidemark._columns_of(progress) %}
    {% endfor %}
{% endmacro %}


{# Returns what is stored afterwards. #}
{% macro _rename_columns(stream, query, stored) %}
    {% set renames = tidemark._checked_renames(stream, stored, query.columns)
        if stored.ledger and stored.journal else {} %}
    {% do tidemark._rename_columns_after_reset(stream, query.columns) if not stored.ledger %}
    {% if not renames %}
        {{ return(stored) }}
    {% endif %}
    {% do tidemark._fail_on(stream.subject, stream.problems) %}
    {% do tidemark._sql('require_renamable', stream, renames.values() | list) %}
    {% do tidemark._require_known_format(stream) %}
    {% do tidemark._finish_commit(stream, stored) %}
    {% do tidemark._upgrade(stream) %}

    {% set explanation = renames.items() | map('join', ' to ') | join(', ') %}
    {% set state, layout = tidemark._state(stream), tidemark._stored_layout(stream) %}
    {% for snapshot in tidemark._snapshots_of(stream) %}
        {% do tidemark._lock(snapshot) %}
    {% endfor %}
    {% set is_unrecorded = tidemark._is_unrecorded(stream, state, explanation) %}
    {% set renamed = tidemark._renamed_layout(layout, renames) if is_unrecorded else none %}
    {% set is_rekeyed = renamed and fromjson(renamed).unique_key != fromjson(layout).unique_key %}
    {% set stem = tidemark._hand_subscribers_over(tidemark._as_stored(stream, stored), state, is_rekeyed)
        if is_rekeyed else none %}

    {% call tidemark._together() %}
        {% do tidemark._record_rename(stream, state, renamed, {
            'reason': 'columns',
            'explanation': explanation,
            '_fingerprint': stem,
            '_truncates': tidemark._json(renames),
        }) if is_unrecorded %}
        {% do tidemark._rename_erased_key(stream, renames) %}
        {% for place in tidemark._places(stream) if place.relation.identifier != stream.journal.identifier %}
            {% do tidemark._rename_in(place.relation, renames) %}
        {% endfor %}
        {% do tidemark._rename_in(stream.journal, renames) %}
    {% endcall %}
    {% do tidemark._end_rename(stream, explanation) %}
    {{ return(tidemark._stored(stream)) }}
{% endmacro %}


{# So that erased keys stay out, and an erasure still finds what was set aside. #}
{% macro _rename_columns_after_reset(stream, returned) %}
    {% set places, renames = tidemark._places(stream), {} %}
    {% for place in places %}
        {% for old, new in tidemark._column_renames(stream, place.columns).items()
            if tidemark._find_column(returned, new) and not tidemark._find_column(returned, old) %}
            {% do renames.update({old: tidemark._find_column(returned, new).name}) %}
        {% endfor %}
    {% endfor %}
    {% if renames %}
        {% call tidemark._together() %}
            {% do tidemark._rename_erased_key(stream, renames) %}
            {% for place in places %}
                {% do tidemark._rename_in(place.relation, renames) %}
            {% endfor %}
        {% endcall %}
        {% do tidemark._end_rename(stream, renames.items() | map('join', ' to ') | join(', ')) %}
    {% endif %}
{% endmacro %}


{% macro _rename_in(relation, renames) %}
    {% set columns, step = tidemark._columns_of(relation), tidemark._engine().before_rename %}
    {% do step(relation) if step %}
    {% for old, new in renames.items() if not tidemark._find_column(columns, new) %}
        {% do tidemark._rename_unchecked(relation, columns, old, new) %}
        {% for column in [tidemark._find_column(columns, old)] | select %}
            {% do tidemark._alter(relation, 'rename column ' ~ column.sql ~ ' to ' ~ tidemark._quote(new)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _rename_erased_key(stream, renames) %}
    {% set erased = tidemark._table(stream, 'erased') %}
    {% for row in (tidemark._rows('select distinct key_columns from ' ~ erased, 'See how erased keys are known.')
        if tidemark._columns_of(erased) else []) %}
        {% set names = [] %}
        {% for name in fromjson(row.key_columns) %}
            {% do names.append(renames.get(name, name)) %}
        {% endfor %}
        {% do tidemark._execute(
            'update ' ~ erased ~ ' set key_columns = ' ~ tidemark._literal(tidemark._json(names))
                ~ ' where key_columns = ' ~ tidemark._literal(row.key_columns),
            'Keep them out under the new names.'
        ) if names != fromjson(row.key_columns) %}
    {% endfor %}
{% endmacro %}


{# An empty ledger has nothing to follow on, and an interrupted rename has its row already. #}
{% macro _is_unrecorded(stream, state, explanation) %}
    {% set newest = tidemark._ledger_row(stream, state.batch) if state.batch else none %}
    {{ return(newest and (newest.outcome, newest.explanation) != ('renamed', explanation)) }}
{% endmacro %}


{% macro _record_rename(stream, state, layout, fields) %}
    {% set as_stored = dict(stream, layout=layout) %}
    {% do tidemark._commit(as_stored, state, [tidemark._record(as_stored, state, dict(fields, outcome='renamed'))]) %}
{% endmacro %}


{% macro _end_rename(stream, explanation) %}
    {# An engine that cannot rename what is indexed has dropped the model's indexes. #}
    {% do create_indexes(stream.table) if tidemark._engine().before_rename and tidemark._columns_of(stream.table)
        and not tidemark._column_renames(stream, tidemark._columns_of(stream.table)) %}
    {% do adapter.commit() %}
    {% do log('tidemark: ' ~ stream.subject ~ ': renamed ' ~ explanation ~ '.', info=true) %}
    {% do tidemark._lock(stream.table) %}
{% endmacro %}
