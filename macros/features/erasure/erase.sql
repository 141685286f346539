{# Returns the facts, also if the rows are `left` somewhere. #}
{% macro _erase_or_readmit(stream, by, note, keys, where, readmit, dry_run, drop_history, cleared=[]) %}
    {% set keys = [] if keys is none else [keys] if keys is string or keys is number else keys %}
    {% set cleared = [cleared] if cleared is string else cleared or [] %}
    {% set landed = tidemark._landed_table(stream) if stream is string else none %}
    {% set declared = {'subject': stream} if landed else tidemark._find_stream(stream) %}
    {% set signature = tidemark._signature(declared, by, note) %}
    {% if (keys and where) or not (keys or (where and not readmit)) %}
        {% do tidemark._fail(declared.subject, 'give ' ~ ('the keys to readmit.' if readmit else 'keys or where.')) %}
    {% endif %}
    {{ return(
        tidemark._erase_landed(landed, signature, where, dry_run) if landed
        else tidemark._readmit(tidemark._open_stream(stream, lock='exclusive'), signature, keys, dry_run) if readmit
        else tidemark._erase(declared, signature, keys, where, dry_run, drop_history, cleared)
    ) }}
{% endmacro %}


{#
    Removes every version of some keys, given as `keys` or by the predicate `where`, from a stream and from the derived
    streams below it. Those commit first: while the stream itself has the keys, a repeat can find all that is left.
#}
{% macro _erase(declared, signature, keys, where, dry_run, drop_history, cleared) %}
    {% do tidemark._require_own_source(declared, 'erasure') %}
    {% set below = tidemark._lock_from_below(declared) %}
    {% set stream = tidemark._open_stream(declared.node.unique_id, lock='exclusive') %}
    {% set clearing = tidemark._table(stream, 'clearing') %}
    {% do tidemark._require_listed(stream, clearing, cleared) if cleared %}
    {% set listed = tidemark._listing(clearing) %}
    {% set uncleared = tidemark._still_listed(listed, cleared) %}

    {% set site = tidemark._site(stream, 0) %}
    {% set found = tidemark._stored_keys(stream, site.versions, keys) if keys
        else tidemark._matching_keys(stream, site.versions, where) %}
    {% set erasures = [tidemark._erasure_at(site, found, where=where)] %}
    {% for node in below %}
        {% set derived = tidemark._open_derived(erasures, node) %}
        {% set is_due = drop_history and tidemark._path_of_node(node) in uncleared
            and not tidemark._listed_among(tidemark._keepers(stream.node, node), uncleared) %}
        {% set erasure = derived and tidemark._derived_erasure(derived, erasures, loop.index, is_due) %}
        {% do erasures.append(erasure) if erasure %}
    {% endfor %}
    {% do tidemark._refuse_to_drop_history(erasures) if erasures | selectattr('cause') | list and not drop_history %}

    {% set origin, quoted = erasures[0], tidemark._quotations(erasures[0], signature) %}
    {% set erasures = [dict(origin, removals=origin.removals + quoted.removals | selectattr('rows') | list)]
        + erasures[1:] %}
    {% set removed = tidemark._rows_by_relation(erasures | map(attribute='removals') | sum(start=[])) %}
    {% if not (keys or origin.removals or tidemark._was_asked(stream, where)) %}
        {% do tidemark._give_up(erasures, 'no stored row meets the predicate.') %}
    {% endif %}

    {# One time in every ledger, by which a later erasure sees that a derived stream has missed this one. #}
    {% set now = erasures | map(attribute='state.now') | max %}
    {% set made, batches = [], {} %}
    {% for erasure in erasures if origin.count or erasure.removals or erasure.cause %}
        {% do made.append(erasure) %}
    {% endfor %}
    {% set listing = tidemark._listing_after(stream.node, made, uncleared, now) %}
    {% set facts = tidemark._beyond_reach(erasures, listing, now, where, quoted.is_in_a_note) %}
    {% do tidemark._record_clearing(clearing, listing, listed, signature=signature) if not dry_run %}
    {% for erasure in erasures | reverse %}
        {% if not dry_run and erasure.number in made | map(attribute='number') | list %}
            {% do batches.update({erasure.number: tidemark._commit_erasure(erasure, signature, now, where).batch}) %}
        {% else %}
            {% do tidemark._drop_work_tables(erasure.stream.relation) %}
        {% endif %}
    {% endfor %}
    {% for erasure in erasures[1:] if not dry_run and (erasure.number in batches or erasure.state.checkpoint is none) %}
        {% do facts.left.extend(tidemark._derive_again(erasure.stream, batches.get(erasure.number))) %}
    {% endfor %}
    {% do tidemark._record_clearing(clearing, listed, listing, now, signature) if not dry_run %}
    {% set facts = dict(facts, keys=origin.count, removed=removed) %}
    {{ return(tidemark._conclude(stream, tidemark._erasure_summary(facts, dry_run), facts, dry_run)) }}
{% endmacro %}


{# In the order in which a run takes its locks, so that neither waits for the other. Returns the derived streams. #}
{% macro _lock_from_below(declared) %}
    {% do tidemark._begin() %}
    {% set below = tidemark._derived_below(declared) %}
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


{% macro _refuse_to_drop_history(erasures) %}
    {% set lines = [] %}
    {% for erasure in erasures if erasure.cause %}
        {% do lines.append('- ' ~ erasure.stream.name ~ ', since ' ~ erasure.cause ~ '.') %}
        {% set present = [erasure.stream.table.identifier, erasure.stream.tombstones.identifier] %}
        {% do lines.extend(tidemark._removal_lines(tidemark._rows_by_relation(
            erasure.removals | rejectattr('relation.identifier', 'in', present)
        ))) %}
    {% endfor %}
    {% do tidemark._give_up(erasures, 'nothing shows which rows of these derived streams the erased ones have reached, '
        ~ 'so all their history would go:\n' ~ lines | join('\n') ~ '\nTo let it go, give --drop-history, or '
        ~ 'drop_history: true to the macro. Their present rows are then recomputed.') %}
{% endmacro %}


{# A derived stream keeps no digests, since its input admits nothing. It loses its checkpoint, and so reads all anew. #}
{% macro _commit_erasure(erasure, signature, now, where) %}
    {% set stream, state, is_origin = erasure.stream, dict(erasure.state, now=now), erasure.number == 0 %}
    {% set writes = erasure.removals
        + ([tidemark._remember_keys(stream, erasure['keys'], where)] if is_origin and (erasure.count or where)
            else []) %}
    {% if erasure.count and tidemark._subscribers(stream) %}
        {% set erasures = tidemark._outbox(stream).erasures %}
        {% set columns = {'_tidemark_batch': 'integer', 'event_key': 'text'} %}
        {% do tidemark._create_table(erasures, columns) if not tidemark._columns_of(erasures) %}
        {% do writes.append({
            'kind': 'append', 'name': 'erasures', 'relation': erasures, 'names': columns | list,
            'rows': 'select ' ~ state.next_batch ~ ', event_key from ' ~ erasure.event_keys,
        }) %}
    {% endif %}
    {{ return(tidemark._commit(stream, state, writes + [tidemark._record(stream, state, dict(
        signature,
        outcome='erased',
        reason='history' if erasure.cause else none,
        explanation=tidemark._count(erasure.count, 'key'),
        rows_removed=erasure.removals | selectattr('is_counted') | map(attribute='rows') | sum,
        **({} if is_origin else dict(tidemark._hold_fields(none), cursor_to=none))
    ))])) }}
{% endmacro %}


{% macro _remember_keys(stream, keys, where) %}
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
        ~ ('\nunion distinct\nselect ' ~ tidemark._literal(local_md5(salt ~ where)) if where else '')
        ~ '\nexcept distinct\nselect digest from ' ~ erased) %}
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
    {% do tidemark._value('select count(*) from ' ~ rows ~ ' where ((' ~ where ~ '\n))') %}
    {{ return(tidemark._query_columns('select * from ' ~ rows) | map(attribute='name') | list) }}
{% endmacro %}
