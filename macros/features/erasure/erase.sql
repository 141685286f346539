{#
    Removes every version of some keys, given as `keys` or by the predicate `where`, from a stream and from the derived
    streams below it. Those commit first: while the stream itself has the keys, a repeat can find all that is left.
#}
{% macro _erase(declared, signature, keys, where, dry_run) %}
    {% set below = tidemark._lock_from_below(declared) %}
    {% set stream = tidemark._open_stream(declared.node.unique_id, lock='exclusive') %}
    {% do tidemark._require_own_source(stream, 'erasure') %}

    {% set places = tidemark._places(stream) %}
    {% set versions = tidemark._versions(tidemark._with_past_columns(stream, places), places) %}
    {% set found = tidemark._stored_keys(stream, versions, keys) if keys
        else tidemark._matching_keys(stream, versions, where) %}
    {% set count = tidemark._value('select count(*) from ' ~ found) %}
    {% set erasures = [tidemark._erasure_in(stream, places, versions, found, 0)] %}
    {% for node in below if count %}
        {% set derived = tidemark._open_derived(stream, node) %}
        {% set erasure = derived.query and tidemark._derived_erasure(derived, erasures, loop.index) %}
        {% do erasures.append(erasure) if erasure %}
    {% endfor %}

    {% set removals = [] %}
    {% for erasure in erasures %}
        {% do removals.append(tidemark._removals(erasure, where if loop.first else none, loop.index)) %}
    {% endfor %}
    {% set removed = tidemark._rows_by_relation(removals | sum(start=[])) %}
    {% if not (keys or removed) %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {% do tidemark._fail(stream.subject, 'no stored row meets the predicate. Nothing was changed.') %}
    {% endif %}
    {% set facts = dict(tidemark._beyond_reach(erasures, signature, where), keys=count, removed=removed) %}

    {% for erasure, writes in zip(erasures, removals) | list | reverse %}
        {% do tidemark._drop_work_tables(erasure.stream.relation) if dry_run or not removed
            else tidemark._commit_erasure(erasure, writes, signature, is_origin=loop.last) %}
    {% endfor %}
    {% for erasure in erasures[1:] if not dry_run %}
        {% do tidemark._derive_again(erasure.stream) %}
    {% endfor %}
    {{ return(tidemark._conclude(stream, tidemark._erasure_summary(facts, dry_run), facts, dry_run)) }}
{% endmacro %}


{# In the order in which a run takes its locks, so that neither waits for the other. Returns the derived streams. #}
{% macro _lock_from_below(declared) %}
    {% set below = tidemark._derived_below(declared.node) %}
    {% for node in ([declared.node] + below) | reverse %}
        {% for follower in tidemark._readers(node) if tidemark._is_follower(follower) %}
            {% do tidemark._lock(tidemark._relation_of(follower)) %}
        {% endfor %}
        {% set stream = tidemark._stream(node, tidemark._relation_of(node)) %}
        {% do tidemark._lock(stream.table) %}
        {% do tidemark._lock(tidemark._outbox(stream).subscribers) %}
    {% endfor %}
    {{ return(below) }}
{% endmacro %}


{# The writes that take an erasure's rows out of every table, each with its number of `rows`. #}
{% macro _removals(erasure, where, number) %}
    {% set stream, removals = erasure.stream, [] %}
    {% for place in erasure.places if tidemark._key_in(stream, place) %}
        {% set own = [tidemark._removal_of_keys(stream, place, erasure['keys'])] %}
        {% do own.append(tidemark._removal_of_keyless(erasure.whole, place, where, loop.index))
            if where and tidemark._find_column(place.columns, '_tidemark_reason') %}
        {% for write in own %}
            {% do removals.append(dict(write, is_counted=place.is_counted)) %}
        {% endfor %}
    {% endfor %}

    {% for relation in erasure.events.tables %}
        {% do removals.append(
            tidemark._remove(relation, 'event_key in (select event_key from ' ~ erasure.events['keys'] ~ ')')
        ) %}
    {% endfor %}
    {# The message of a failed run may have a sample. #}
    {% for receipts in [tidemark._receipts_table()] if tidemark._columns_of(receipts) %}
        {% do removals.append(tidemark._removal_of_mentions(
            stream.relation, receipts, 'message', erasure.own_texts, 'receipts_' ~ number, "status = 'error'"
        )) %}
    {% endfor %}
    {{ return(removals | selectattr('rows') | list) }}
{% endmacro %}


{# A derived stream keeps no digests, since its input admits nothing. It loses its checkpoint, and so reads all anew. #}
{% macro _commit_erasure(erasure, removals, signature, is_origin) %}
    {% set stream, state = erasure.stream, tidemark._state(erasure.stream) %}
    {% set count = tidemark._value('select count(*) from ' ~ erasure['keys']) %}
    {% set writes = removals + ([tidemark._remember_keys(stream, erasure['keys'])] if is_origin and count else []) %}
    {% if count and tidemark._subscribers(stream) %}
        {% set erasures = tidemark._outbox(stream).erasures %}
        {% set columns = {'_tidemark_batch': 'integer', 'event_key': 'text'} %}
        {% do tidemark._create_table(erasures, columns) if not tidemark._columns_of(erasures) %}
        {% do writes.append({
            'kind': 'append', 'name': 'erasures', 'relation': erasures, 'names': columns | list,
            'rows': 'select ' ~ state.next_batch ~ ', event_key from ' ~ erasure.events['keys'],
        }) %}
    {% endif %}
    {% do tidemark._commit(stream, state, writes + [tidemark._record(stream, state, dict(
        signature,
        outcome='erased',
        explanation=tidemark._count(count, 'key'),
        rows_removed=removals | selectattr('is_counted') | map(attribute='rows') | sum,
        **({} if is_origin else dict(tidemark._hold_fields(none), cursor_to=none))
    ))]) %}
{% endmacro %}


{% macro _remember_keys(stream, keys) %}
    {% set erased = tidemark._table(stream, 'erased') %}
    {% set salted = tidemark._salts(stream) | selectattr('key', 'equalto', stream.key) | list %}
    {% set salt = salted[0].salt if salted else local_md5(invocation_id ~ stream.table) %}
    {% if not tidemark._columns_of(erased) %}
        {% do tidemark._create_table(erased, tidemark._erased_columns()) %}
        {% do tidemark._index(erased, 'digest') %}
        {% do tidemark._grant_reading(erased, [stream.node.config.grants]) %}
    {% endif %}
    {% set digests = tidemark._work_table(stream.relation, 'digests', 'select '
        ~ tidemark._key_digest(stream.key, 'wanted', salt) ~ ' as digest from ' ~ keys ~ ' as wanted'
        ~ '\nexcept\nselect digest from ' ~ erased) %}
    {{ return({
        'kind': 'append', 'name': 'digests', 'relation': erased, 'names': tidemark._erased_columns() | list,
        'rows': 'select ' ~ tidemark._literal(salt) ~ ', digest, '
            ~ tidemark._literal(tidemark._json(stream.key | map(attribute='name') | list)) ~ ' from ' ~ digests,
        'by': [tidemark._column('digest', 'text')],
    }) }}
{% endmacro %}


{# Evaluates a predicate alone, so that the command can tell if it made an erasure fail. Returns the columns. #}
{% macro _try_predicate(name, where) %}
    {% set table = tidemark._landed_table(name) %}
    {% set stream = none if table else tidemark._open_stream(name) %}
    {% set places = [] if table else tidemark._places(stream) %}
    {% set rows = table
        or tidemark._versions(tidemark._with_past_columns(stream, places), places) ~ ' as any_version' %}
    {% do tidemark._require_predicate(name, rows, where) %}
    {% do tidemark._value('select count(*) from ' ~ rows ~ ' where (' ~ where ~ '\n)') %}
    {{ return(tidemark._query_columns('select * from ' ~ rows) | map(attribute='name') | list) }}
{% endmacro %}
