{#
    Binds the stream to the model's query, and makes its tables fit. Returns that `stream`; for a full refresh the
    `renewed` tables, which are yet to be swapped in; whether the table `is_new`; and whether a column `is_retyped`.
    If one is, what `on_retyped(stream)` writes commits with that.
#}
{% macro _prepare_storage(declared, sql, returned, is_rebuilding, on_retyped) %}
    {% set query = tidemark._query(declared, sql, returned) %}
    {% set stored = tidemark._through('before_fitting', declared, query, tidemark._stored(declared)) %}
    {% set wanted = tidemark._with_columns(declared, query.columns, query) %}
    {% do tidemark._assert_contract(wanted) if config.get('contract').enforced %}

    {% do tidemark._require_narrower(wanted, stored) if wanted.columns | length > tidemark._engine().most_columns %}
    {% if stored.ledger %}
        {% set stored_by = tidemark._require_readable(wanted, stored) %}
        {% do tidemark._require_same_layout(wanted, stored_by.layout) %}
        {% if tidemark._is_foreign(stored) %}
            {% do tidemark._refuse_foreign_table(wanted) if not is_rebuilding %}
            {% do tidemark._keep_aside(wanted, [wanted.table]) %}
            {% set stored = dict(stored, table=[]) %}
        {% endif %}
        {% do tidemark._finish_commit(wanted, stored, before='rebuild' if is_rebuilding else none) %}
        {% if stored_by.format not in (none, tidemark._format_version()) %}
            {% do tidemark._upgrade(wanted) %}
            {# By itself, so that it keeps no reader waiting for the rest of the run. #}
            {% do adapter.commit() %}
            {% do tidemark._lock(wanted.table) %}
            {% set stored = tidemark._stored(wanted) %}
        {% endif %}
    {% elif stored.table or stored.tombstones or stored.journal or stored.quarantine %}
        {% do tidemark._adopt(wanted, is_rebuilding) %}
        {% set stored = {} %}
    {% endif %}

    {% set storage = {} %}
    {% call tidemark._together() %}
        {% do storage.update(tidemark._fit_tables(wanted, stored, is_rebuilding)) %}
        {% do on_retyped(storage.stream) if storage.is_retyped %}
    {% endcall %}
    {% do tidemark._save_query(storage.stream, tidemark._settlement(storage.stream, storage.renewed))
        if not tidemark._reads_a_sample() %}
    {{ return(storage) }}
{% endmacro %}


{# A stream that is stored with more columns than the limit goes on, but cannot grow. Those of a load do not count. #}
{% macro _require_narrower(stream, stored) %}
    {% set most, own = tidemark._engine().most_columns, ['_tidemark_load', '_tidemark_line'] %}
    {% set count = stream.columns | rejectattr('name', 'in', own) | list | length %}
    {% do tidemark._fail(stream.subject, 'its query returns ' ~ tidemark._count(count, 'column') ~ ', and the limit on '
        ~ 'this engine is ' ~ tidemark._count(most) ~ '. Leave some out, or split it into streams with the same key.'
    ) if count > most and stream.columns | length > tidemark._stored_columns(stored) | length %}
{% endmacro %}


{% macro _fit_tables(wanted, stored, is_rebuilding) %}
    {% set is_changed = stored.journal and tidemark._stored_columns(stored) != wanted.columns %}
    {% set stream, is_outdated, is_retyped = tidemark._fit_columns(wanted, stored, is_rebuilding)
        if is_changed else (wanted, false, false) %}
    {% set is_outdated = is_outdated or not stored.table or tidemark._has_outlived_its_contract(stream, stored)
        or (stored.tombstones != stored.table and not tidemark._has_tombstones(stored))
        or tidemark._has_other_constraints(stream, stored) or tidemark._is_replaced(stream.table, stream.tombstones) %}
    {% do tidemark._create_missing(stream, stored) if not stored or [] in stored.values() %}

    {% set renewed = tidemark._renewed(stream) if stored.journal and (is_rebuilding or is_outdated) else none %}
    {% do tidemark._swap_in_renewed(stream, renewed) if renewed and not is_rebuilding %}
    {{ return({
        'stream': dict(stream, has_audits=true), 'renewed': is_rebuilding and renewed,
        'is_new': renewed or not stored.table, 'is_retyped': is_retyped,
    }) }}
{% endmacro %}


{# Makes the stream's `table` and `tombstones` anew from the journal, and returns where they are. #}
{% macro _renewed(stream) %}
    {% set renew, ledger = tidemark._engine().commit.renew, tidemark._ledger_of(stream) %}
    {% set table = renew(ledger, stream.table, tidemark._create_state_table, stream) %}
    {{ return({
        'table': table,
        'tombstones': renew(ledger, stream.tombstones, tidemark._create_tombstones, dict(stream, table=table)),
    }) }}
{% endmacro %}


{% macro _swap_in_renewed(stream, renewed) %}
    {% for role, replacement in renewed.items() %}
        {% do tidemark._swap_in(stream[role], replacement) %}
    {% endfor %}
{% endmacro %}


{% macro _adopt(stream, is_rebuilding) %}
    {% if not is_rebuilding %}
        {% do tidemark._fail(stream.subject, stream.table ~ ' exists without the ledger ' ~ stream.ledger.identifier
            ~ ', so nothing says how far it has read. Run once with --full-refresh: the old table is kept aside.',
            needs='refresh') %}
    {% endif %}
    {% do tidemark._keep_aside(stream, tidemark._tables(stream, lacking='outlives_reset')) %}
{% endmacro %}


{% macro _keep_aside(stream, relations) %}
    {% for old, new in tidemark._put_aside(relations).items() %}
        {% do log('tidemark: ' ~ stream.subject ~ ': kept ' ~ old ~ ' as ' ~ new ~ '.', info=true) %}
    {% endfor %}
{% endmacro %}


{# Renames those of the relations that exist, and returns the new names by the old. #}
{% macro _put_aside(relations) %}
    {% set stamp, renamed = tidemark._aside_stamp(), {} %}
    {% call tidemark._together() %}
        {% for relation in relations if tidemark._columns_of(relation) %}
            {% set name = tidemark._aside(relation, stamp).identifier %}
            {% do tidemark._rename(relation, name) %}
            {% do renamed.update({relation.identifier: name}) %}
        {% endfor %}
    {% endcall %}
    {{ return(renamed) }}
{% endmacro %}
