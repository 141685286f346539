{# Puts back the values that an unchecked change of type emptied or rounded, wherever they were copied to since. #}
{% macro _restore_values(stream, skip_unfit, dry_run) %}
    {% set stored, tables = tidemark._stored(stream), [] %}
    {% for role in ['journal', 'quarantine'] %}
        {% do tables.append({'relation': stream[role], 'unchecked': tidemark._unchecked_columns(stored[role])}) %}
    {% endfor %}
    {% set restored = tidemark._restorable(stream, tables, skip_unfit) %}

    {% if not dry_run %}
        {% set journal = tables[0] %}
        {# First, so that where each statement commits alone, a repeat that finds less to do has not missed it. #}
        {% do tidemark._outdate_derived_models(stream) if restored %}
        {% for table in tables %}
            {% do tidemark._put_originals_back(table.relation, table.unchecked) %}
        {% endfor %}
        {% set columns = journal.unchecked | map(attribute='of')
            | unique(case_sensitive=true, attribute='name') | list %}
        {% for column in columns %}
            {% do tidemark._restore_copies(stream, column) %}
        {% endfor %}
        {% for snapshot in tidemark._snapshots_of(stream) if columns %}
            {% do tidemark._restore_history(stream, snapshot, columns) %}
        {% endfor %}
        {% for table in tables %}
            {% do tidemark._mark_checked(table.relation, table.unchecked) %}
        {% endfor %}
    {% endif %}

    {% set summary = ('Dry run: would restore ' if dry_run else 'Restored ') ~ tidemark._count(restored, 'value') ~ '.'
        ~ (' Derived models follow on their next run.' if restored else '') %}
    {{ return(tidemark._conclude(stream, summary, {'restored': restored}, dry_run)) }}
{% endmacro %}


{# How many values can be put back. It stops at those that their column's type cannot hold. #}
{% macro _restorable(stream, tables, skip_unfit) %}
    {% set counts, problems = [], [] %}
    {% for table in tables %}
        {% for kept in table.unchecked %}
            {% set rows = '(select * from ' ~ table.relation ~ ' where ' ~ tidemark._is_damaged(kept) ~ ') as lost' %}
            {% set losses = tidemark._losses(rows, kept, kept.of) %}
            {% do problems.append(kept.of.name ~ ' is ' ~ kept.of.type ~ ', which cannot hold ' ~ losses ~ ' of '
                ~ table.relation.identifier ~ '. Nothing was changed. In the model, cast it to '
                ~ (tidemark._holding_both(kept, kept.of) or kept).type
                ~ '; run with --full-refresh; and restore again. '
                ~ 'Or give skip_unfit: true, to leave such values as they are.') if losses and not skip_unfit %}
            {% do counts.append(tidemark._value(
                'select count(*) from ' ~ rows ~ ' where ' ~ tidemark._survives(kept, kept.of)
            )) %}
        {% endfor %}
    {% endfor %}
    {% do tidemark._fail_on(stream.subject, problems) %}
    {{ return(counts | sum) }}
{% endmacro %}


{% macro _survives(old, new) %}
    {{ return(tidemark._preserves(old, dict(new, sql='(' ~ tidemark._conversion(old, new) ~ ')'))) }}
{% endmacro %}


{% macro _put_originals_back(relation, unchecked) %}
    {% for kept in unchecked %}
        {% do tidemark._before_converting(kept, kept.of) %}
        {% do tidemark._execute('update ' ~ relation
            ~ ' set ' ~ kept.of.sql ~ ' = ' ~ tidemark._conversion(kept, kept.of)
            ~ ' where ' ~ tidemark._is_damaged(kept) ~ ' and ' ~ tidemark._survives(kept, kept.of)) %}
    {% endfor %}
{% endmacro %}


{# The withdrawals of restored entries, the rows that a retraction held, and the table. #}
{% macro _restore_copies(stream, column) %}
    {% set entries = '(select * from ' ~ stream.journal ~ ' where _tidemark_withdraws is null)' %}
    {% set is_entry = tidemark._match(stream.identity, 'target', 'source') %}
    {% do tidemark._copy_values(
        stream.journal, entries, column, is_entry ~ ' and target._tidemark_withdraws = source._tidemark_batch'
    ) %}
    {% set held %}
        (
            select withdrawal.*, hold.batch as _tidemark_held_in
            from {{ stream.journal }} as withdrawal
            inner join {{ stream.ledger }} as retraction on withdrawal._tidemark_batch = retraction.batch
            inner join {{ stream.ledger }} as hold on retraction.incident = hold.incident
            where retraction.reason = 'retracted' and hold.reason = 'retracted' and hold.batch > retraction.batch
        )
    {% endset %}
    {% do tidemark._copy_values(
        stream.quarantine, held, column, is_entry ~ ' and target._tidemark_batch = source._tidemark_held_in'
    ) if stream.version %}
    {% for table in [stream.table, stream.tombstones] if tidemark._find_column(stream.columns, column.name) %}
        {% do tidemark._copy_values(
            table, '(' ~ tidemark._state_from_journal(stream) ~ ')', column,
            tidemark._match(stream.key, 'target', 'source')
        ) %}
    {% endfor %}
{% endmacro %}


{# Beliefs from before the change have their old values. Later ones were copied from the journal, as they are again. #}
{% macro _restore_history(stream, snapshot, columns) %}
    {% do tidemark._lock(snapshot) %}
    {% set existing = tidemark._columns_of(snapshot) %}
    {% if not existing %}
        {{ return(none) }}
    {% endif %}
    {% set columns = columns | selectattr('name', 'in', existing | map(attribute='name') | list) | list %}
    {% do tidemark._align_history(snapshot, existing, columns) %}

    {% set unchecked = tidemark._unchecked_columns(tidemark._columns_of(snapshot)) %}
    {% for column in columns %}
        {# Neither what was filled in for a value that was not sent, nor a value that the journal still lacks. #}
        {% set is_known = 'source.' ~ column.sql ~ ' is not null' ~ (
            ' and source.' ~ column.sql ~ ' <> ' ~ tidemark._literal(stream.placeholder)
            if column in stream.inherited
        ) %}
        {% do tidemark._copy_values(
            snapshot, '(select * from ' ~ stream.journal ~ ' where _tidemark_withdraws is null)', column,
            tidemark._match(stream.identity, 'target', 'source')
                ~ ' and target._tidemark_batch = source._tidemark_batch and ' ~ is_known
        ) %}
    {% endfor %}
    {% do tidemark._put_originals_back(snapshot, unchecked) %}
    {% do tidemark._mark_checked(snapshot, unchecked) %}
{% endmacro %}


{% macro _copy_values(table, source, column, condition) %}
    {% do tidemark._execute(tidemark._sql(
        'update_from', table, source, column.sql ~ ' = source.' ~ column.sql,
        condition ~ ' and not ' ~ tidemark._same([column], 'target', 'source')
    )) %}
{% endmacro %}
