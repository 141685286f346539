{#
    What the audit cannot mend by itself: stored rows that the query now gives otherwise, or no longer gives,
    and rows that have been taken out of the stream's own tables.
#}

{# The fields of the audit's record that say so; none at all if it has looked only at a part, and found nothing. #}
{% macro _finding(declared, state, audit) %}
    {% set stream, last = tidemark._ignoring(declared, audit.stamps), state.audit %}
    {% set window = tidemark._should_be_read(stream, state.checkpoint, "outcome = 'resynced'") %}
    {% set find = tidemark._stale_in_log if stream.version else tidemark._stale_in_extracts %}
    {% set is_partial = audit.after is not none and stream.version %}
    {% set found = find(stream, state, window, audit) or (not is_partial and tidemark._taken_out(stream)) %}
    {% do tidemark._drop_work_tables(stream.relation) %}
    {% if is_partial %}
        {{ return(tidemark._finding(declared, state, dict(audit, after=none)) if found else {}) }}
    {% elif not found %}
        {{ return({
            'finding': none, 'stale_rows': none, 'differing': none, 'command': none, 'found_at': none, 'stale_in': none,
            'has_changed': none, 'is_only_lost': none,
        }) }}
    {% endif %}

    {% set differing, different, parts = found.differing | join(', '), found.stale - found.gone, [] %}
    {% do parts.append(tidemark._count(different, 'row') ~ (' differs' if different == 1 else ' differ')
        ~ ' from what the query now gives' ~ (', in ' ~ differing if differing else '')) if different %}
    {% do parts.append(tidemark._count(found.gone, 'stored row') ~ (' is' if found.gone == 1 else ' are')
        ~ (found.gone_from or ' gone from the source')) if found.gone %}
    {% set command = found.command or 'dbt run --full-refresh --select ' ~ tidemark._selector(stream.node) %}
    {% set is_known = last.finding and (found.checksum == last.stale_keys or found.stale < last.stale_rows)
        and differing in ('', last.differing) %}
    {{ return({
        'finding': parts | join(', and ') ~ '. Run `' ~ command ~ '`.',
        'stale_rows': found.stale,
        'stale_keys': found.checksum,
        'differing': differing or none,
        'command': command,
        'found_at': last.found_at if is_known else state.now,
        'stale_in': found.get('stale_in'),
        'has_changed': different > 0,
        'is_only_lost': found.get('is_only_lost'),
    }) }}
{% endmacro %}


{#
    Of the `unlike` rows: how many keys are `stale` and how many of those `gone`, a `checksum` of them, and the names of
    the columns `differing` from the source's `rows`. None if there are none.
#}
{% macro _stale_rows(stream, unlike, rows, paired_by) %}
    {% set query %}
        select
            count(*) as stale,
            count(case when _tidemark_is_gone then 1 end) as gone,
            {{ tidemark._checksum(tidemark._row_hash(stream.key)) }} as checksum
        from (select distinct {{ tidemark._list(stream.key) }}, _tidemark_is_gone from {{ unlike }}) as unlike
    {% endset %}
    {% set found = tidemark._row(query, 'Count them.') %}
    {% set differing = tidemark._differing_counts(
        stream.payload + stream.flags,
        stream.identity,
        tidemark._states(stream, unlike),
        tidemark._apart(
            'select * from (' ~ rows ~ ') as given where ' ~ tidemark._is_among(paired_by, unlike, 'given')
        )
    ) if found.stale > found.gone else {} %}
    {{ return(dict(found, differing=differing | list) if found.stale else none) }}
{% endmacro %}


{# The keys that have a state in the journal, and none in the stream's tables. Every other check starts from those. #}
{% macro _taken_out(stream) %}
    {% set query = 'select ' ~ tidemark._list(stream.key) ~ ' from ' ~ stream.journal ~ ' as journalled where not '
        ~ tidemark._is_among(stream.key, tidemark._states(stream), 'journalled') %}
    {% set keys = tidemark._work_table(stream.relation, 'stateless', query, 'Find the keys that have no state.') %}
    {% set found = tidemark._value('select count(*) from ' ~ keys, 'Count them.') and tidemark._stale_rows(
        stream,
        tidemark._work_table(
            stream.relation,
            'taken_out',
            'select key_state.*, true as _tidemark_is_gone from (' ~ tidemark._state_from_journal(stream, keys)
                ~ ') as key_state',
            'Leave out those that the journal gives none either.'
        ),
        none,
        none
    ) %}
    {{ return(found and dict(found, gone_from=' in the journal, but no longer in the table or its tombstones')) }}
{% endmacro %}


{% macro _stale_in_log(stream, state, window, audit) %}
    {% set reaches_back, was = tidemark._is_retained(stream, state, by_times=false), state.audit.stale_in %}
    {# What was found stale stays so when a purge passes it. #}
    {% set is_no_purge = 'true' if audit.after is none and tidemark._has_moved_up(stream, state, reaches_back)
        else tidemark._cursor_is(stream, '>=', was.lowest, 'stored', otherwise=false) ~ ' and '
            ~ tidemark._cursor_is(stream, '<=', was.highest, 'stored') if was and was.layout == stream.layout
        else 'false' %}
    {% set suspects = tidemark._work_table(
        stream.relation,
        'suspects',
        tidemark._unlike_log(
            stream, state, dict(window, floor=audit.after), '(' ~ reaches_back ~ ' or ' ~ is_no_purge ~ ')'
        ),
        'Find the stored rows that the source now gives otherwise.'
    ) %}
    {% if not tidemark._value('select count(*) from ' ~ suspects, 'Count them.') %}
        {{ return(none) }}
    {% endif %}

    {% set is_retained = tidemark._is_retained(stream, state) %}
    {% set unlike = tidemark._work_table(
        stream.relation,
        'unlike',
        'select * from ' ~ suspects ~ ' as stored where ' ~ is_retained ~ ' or ' ~ is_no_purge,
        'Leave out those that have been purged by another time, or meanwhile.'
    ) %}
    {% set found = tidemark._stale_rows(
        stream, unlike, tidemark._conformed(stream, tidemark._read(stream, window)), stream.identity
    ) %}
    {% if not found %}
        {{ return(none) }}
    {% endif %}

    {% set query %}
        select
            ({{ tidemark._pick_position(stream, 'select * from ' ~ unlike) }}) as lowest,
            ({{ tidemark._pick_position(stream, 'select * from ' ~ unlike, 'desc') }}) as highest,
            (select count(*) from {{ unlike }} where _tidemark_is_lacking) as lacking,
            (select count(*) from {{ unlike }} as stored where not {{ is_retained }}) as oldest,
            (
                select count(*) from ({{ tidemark._live_from_source(stream, state) }}) as stored
                where not {{ is_retained }}
            ) as unretained
    {% endset %}
    {% set facts = tidemark._row(query, 'See what would mend them.') %}
    {% set resync, signed = 'tidemark resync ' ~ stream.name, ' --by WHO --note WHY' %}
    {# A row that differed, and has since been purged, is not one to delete. #}
    {% set purged = facts.oldest if state.audit.has_changed else 0 %}
    {% set can_sweep = facts.lacking - purged == found.stale and facts.oldest in (0, facts.unretained) %}
    {{ return(dict(
        found,
        gone=[found.gone - purged, 0] | max,
        stale_in={'lowest': facts.lowest, 'highest': facts.highest, 'layout': stream.layout},
        command=resync ~ ' --delete-gone' ~ (' --including-oldest' if facts.oldest else '') ~ signed
            if can_sweep and (facts.unretained or not audit.is_new_logic)
            else resync ~ ' --from EXTRACT --position POSITION' ~ signed if facts.unretained else none
    )) }}
{% endmacro %}


{# A change in the source has been judged by now, so only a lost extract or another logic can have left any. #}
{% macro _stale_in_extracts(stream, state, window, audit) %}
    {% set keeps_old_logic = tidemark._keeps_old_logic(state, audit) %}
    {% set lost = tidemark._stale_by_loss(stream, window) %}
    {% if lost %}
        {{ return(dict(lost, is_only_lost=not keeps_old_logic)) }}
    {% endif %}

    {% set last = keeps_old_logic and tidemark._last_consumed(stream) %}
    {% set read = last and last.copy_position and tidemark._last_reading(stream, last.copy_position) %}
    {% if not read or (read.outcome == 'held' and not stream.scope) %}
        {{ return(none) }}
    {% endif %}
    {% set window = window if stream.scope else dict(window, start=last.copy_position, to=last.copy_position) %}
    {% set unlike = tidemark._work_table(
        stream.relation, 'unlike', tidemark._unlike_extracts(stream, state, window),
        'Find the stored rows that the source now gives otherwise.'
    ) %}
    {% set rows = tidemark._listed_rows(stream, window) %}
    {{ return(tidemark._stale_rows(stream, unlike, rows, stream.key + stream.cursor)) }}
{% endmacro %}


{% macro _stale_by_loss(stream, window) %}
    {% set lost = tidemark._work_table(
        stream.relation, 'lost', tidemark._from_lost_extracts(stream, window), 'Find the rows of lost extracts.'
    ) %}
    {% set last = tidemark._first(
        tidemark._ledger_rows(stream, 'batch = (select max(_tidemark_batch) from ' ~ lost ~ ')')
    ) %}
    {% if not last %}
        {{ return(none) }}
    {% endif %}
    {% set command = 'retract ' ~ stream.name ~ ' --batch ' ~ last.batch if last.outcome == 'published'
        else 'resync ' ~ stream.name ~ ' --from EXTRACT --position POSITION' %}
    {{ return(dict(
        tidemark._stale_rows(stream, lost, none, none), command='tidemark ' ~ command ~ ' --by WHO --note WHY'
    )) }}
{% endmacro %}
