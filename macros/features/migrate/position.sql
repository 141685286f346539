{#
    The ledger fields that put a stream at `position` of its new cursor. This only reads.
    If every stored version has a value of that cursor, the source can still vouch for it. Otherwise the stream goes on
    as after a resync.
#}
{% macro _new_checkpoint(old, new, state, carried, position, sql) %}
    {% set entries = 'select * from ' ~ carried.journal ~ ' as entry' %}
    {% if new.cursor and position is none and state.checkpoint is not none %}
        {% set highest = tidemark._value(tidemark._pick_position(new, entries, 'desc')) %}
        {% do tidemark._fail(new.subject, 'its cursor has changed, so it needs the position in the new one up to which '
            ~ 'everything has been read. Give that with --position.'
            ~ (' The highest that is stored is ' ~ tidemark._shown(highest) ~ '.' if highest is not none else '')) %}
    {% endif %}
    {% set position = none if position is none else tidemark._typed_position(new, position) %}
    {% do tidemark._require_nothing_skipped(old, new, state, position, sql) if position is not none %}
    {% do tidemark._require_nothing_revived(old, new, state, position) if new.version and position is not none %}

    {% set fields = {'decision': 'new_cursor', 'cursor_to': position} %}
    {% set is_vouched_for = new.version and not carried.rows_filled
        and tidemark._should_be_read(old, state.checkpoint).after is none
        and not tidemark._row(entries ~ ' where not ' ~ tidemark._none_null(new.place) ~ ' limit 1') %}
    {% if is_vouched_for %}
        {{ return(fields) }}
    {% endif %}

    {% do tidemark._refuse_with_samples(
        new, new.identity, entries ~ ' where ' ~ tidemark._cursor_is(new, '>', position),
        'the cursor is its version, so new changes would lose to', 'Give a higher position, or fill in lower values.'
    ) if new.version == new.cursor and position is not none %}
    {% set last = tidemark._last_consumed(old) if not new.version else none %}
    {% for name in ['copy_rows', 'copy_unreadable', 'copy_at', 'published_at', 'digest'] if last %}
        {% do fields.update({name: last[name], 'copy_position': position}) %}
    {% endfor %}
    {{ return(dict(fields, outcome='resynced')) }}
{% endmacro %}


{# Where the source has both cursors, it tells whether a row that waits in the old one lies behind the position. #}
{% macro _require_nothing_skipped(old, new, state, position, sql) %}
    {% set sql = sql or tidemark._saved_sql_of_same_source(old) %}
    {% set names, missing = (old.place + new.place + new.key) | map(attribute='name') | list, [] %}
    {% do tidemark._named_columns('cursor', names, tidemark._query_columns(sql), missing) if sql %}
    {% if sql and not missing and old.cursor and state.checkpoint is not none %}
        {% set skipped %}
            select * from (
{{ sql }}
            ) as model_rows
            where
                {{ tidemark._cursor_is(old, '>', state.checkpoint) }} and {{ tidemark._cursor_is(new, '<=', position) }}
        {% endset %}
        {% do tidemark._refuse_with_samples(
            new, new.place + new.key | reject('in', new.place) | list, skipped,
            'position ' ~ tidemark._shown(position) ~ ' would skip rows that have not been read:',
            'Give a position below those.' ~ (' A row that is read twice is stored once.' if new.version else '')
        ) %}
    {% endif %}
{% endmacro %}


{% macro _saved_sql_of_same_source(stream) %}
    {% set saved = tidemark._saved_query(stream) %}
    {% set sources = tidemark._parents(stream.node) | map(attribute='relation_name') | list %}
    {{ return(saved.query if saved and sources and not sources | reject('in', saved.query) | list else none) }}
{% endmacro %}


{# Above the checkpoint a row counts as new, even one that a person has turned down. #}
{% macro _require_nothing_revived(old, new, state, position) %}
    {% if state.last_set_aside and not new.place | reject('in', old.columns) | list %}
        {% set revived %}
            select * from ({{ tidemark._set_aside(old, state) }}) as turned_down
            where _tidemark_kept_out = 'decided' and {{ tidemark._cursor_is(new, '>', position) }}
        {% endset %}
        {% do tidemark._refuse_with_samples(
            new, new.place + old.key | reject('in', new.place) | list, revived,
            'position ' ~ tidemark._shown(position) ~ ' would bring back rows that were rejected or retracted:',
            'Give a position at or above those.'
        ) %}
    {% endif %}
{% endmacro %}
