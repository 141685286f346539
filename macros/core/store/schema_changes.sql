{#
    Reconciles the query's columns with the stored ones, as on_schema_change allows. The journal and quarantine never
    lose a column, or a value. Returns the stream with the columns that result, whether its table is to be made again,
    and whether any column has another type now.
#}
{% macro _fit_columns(stream, stored, is_rebuilding) %}
    {# Without the table, only the journal is left to say what was stored, and it keeps removed columns too. #}
    {% set before = tidemark._stored_columns(stored if stored.table else dict(stored, table=stream.columns)) %}
    {% set changes = tidemark._column_changes(before, stream.columns) %}
    {% set policy = 'sync_all_columns' if is_rebuilding else tidemark._on_schema_change(stream) %}
    {% set is_recomputed = is_rebuilding or tidemark._mode_rules(stream.mode).follows %}

    {# A column that comes back still has its old values in the journal, and so its old type. #}
    {% set returning = tidemark._column_changes(stored.journal, [] if policy == 'ignore' else changes.added) %}
    {% do tidemark._require_alterable(
        stream, changes.widened + returning.widened, changes.retyped + returning.retyped
    ) %}
    {% set retyped = tidemark._without_loss(stream, stored, changes.retyped, is_recomputed) %}
    {% set refilled = returning.kept + returning.widened
        + tidemark._without_loss(stream, stored, returning.retyped, is_recomputed) %}
    {% do tidemark._require_allowed(stream, changes, policy) %}

    {% set added = returning.added + refilled %}
    {% set columns = changes.kept + changes.widened + retyped + tidemark._in_order_of(stream.columns, added) %}
    {% if policy == 'append_new_columns' and changes.removed %}
        {% for column in changes.removed %}
            {% do columns.append(dict(column, is_absent=true)) %}
        {% endfor %}
        {% do tidemark._warn(stream.subject, 'its query no longer returns '
            ~ changes.removed | map(attribute='name') | join(', ')
            ~ ", so new rows have NULL there. Set on_schema_change='sync_all_columns' to drop what is gone.") %}
    {% elif changes.removed and added and not is_recomputed %}
        {% do tidemark._warn(stream.subject, changes.removed | map(attribute='name') | join(', ') ~ ' went and '
            ~ added | map(attribute='name') | join(', ') ~ ' came, so stored rows have NULL there. '
            ~ 'A new name keeps its values only if renamed_columns declares it beforehand.') %}
    {% endif %}
    {% for column in retyped if not is_recomputed and column.is_time and column.was.is_time
        and (column.kind == 'zoned') != (column.was.kind == 'zoned') %}
        {% do tidemark._warn(stream.subject, tidemark._change_of_type(column) ~ '. Stored times were converted in UTC. '
            ~ 'If the query converts them in another zone, run with --full-refresh.') %}
    {% endfor %}
    {% set columns = tidemark._in_order_of(stream.columns if is_rebuilding else before, columns) %}
    {% set fitted = tidemark._with_columns(stream, columns, stream.query) %}

    {% set needed = dict(
        changes,
        kept=[],
        added=added,
        removed=changes.removed if policy == 'sync_all_columns' else [],
        refilled=refilled
    ) %}
    {% set kinds = needed.items() | selectattr(1) | map('first') | list %}
    {% for role in ['journal', 'quarantine'] if kinds and stored[role] %}
        {% do tidemark._align(stream[role], stored[role], columns, keep_old_values=true) %}
    {% endfor %}

    {# A table that is made anew has room again where columns were dropped. #}
    {% set is_outdated = kinds | reject('in', tidemark._engine().alters) | list or not tidemark._has_tombstones(stored)
        or (stored.table and not tidemark._has_room(stream.table, added | length)) %}
    {% if kinds and stored.table and not (is_outdated or is_rebuilding) %}
        {% do tidemark._alter_state_tables(fitted, before, needed) %}
    {% endif %}
    {{ return((fitted, is_outdated, columns | selectattr('was') | list != [])) }}
{% endmacro %}


{# dbt's default would drop a new column in silence. A derived stream recomputes its rows, so it can take any change. #}
{% macro _on_schema_change(stream) %}
    {{ return(stream.node.config.on_schema_change if stream.node.unrendered_config.get('on_schema_change')
        else 'sync_all_columns' if tidemark._mode_rules(stream.mode).follows else none) }}
{% endmacro %}


{% macro _alter_state_tables(stream, before, needed) %}
    {# dbt replaces this view after every run, and drops what is built on it then too. #}
    {% set pointer = tidemark._version_pointer(stream.node, stream.table) %}
    {% do tidemark._execute('drop view ' ~ pointer ~ ' cascade', "Take dbt's view out of the way.") if pointer %}
    {% for table in [stream.table, stream.tombstones] %}
        {% for column in needed.removed %}
            {% do tidemark._alter(table, 'drop column ' ~ column.sql) %}
        {% endfor %}
        {% do tidemark._align(table, before, stream.columns, keep_old_values=false) %}
        {% for column in needed.refilled %}
            {% do tidemark._execute(tidemark._sql(
                'update_from', table, '(' ~ tidemark._state_from_journal(stream) ~ ')',
                column.sql ~ ' = source.' ~ column.sql, tidemark._match(stream.key, 'target', 'source')
            ), 'Give a column that has come back its old values.') %}
        {% endfor %}
    {% endfor %}
    {% if pointer %}
        {% do tidemark._execute('create view ' ~ pointer ~ ' as select * from ' ~ stream.table, 'Put it back.') %}
        {% do apply_grants(pointer, config.get('grants'), should_revoke=false) %}
    {% endif %}
{% endmacro %}


{# The view that dbt 1.12 keeps on the `table` of a model's latest version, if it would block a change; else none. #}
{% macro _version_pointer(node, table) %}
    {% if not (tidemark._engine().blocking_views and node.get('version') is not none
        and generate_latest_version_pointer_alias is defined) %}
        {{ return(none) }}
    {% endif %}
    {% set alias = (node.config.get('latest_version_pointer') or {}).get('alias') %}
    {% set name = generate_latest_version_pointer_alias(alias, node) | trim %}
    {% set pointer = table.incorporate(path={'identifier': name}, type='view') %}
    {% set viewed = tidemark._viewed_table(pointer) %}
    {% set models = graph.nodes.values() | selectattr('schema', 'equalto', table.schema) | map(attribute='alias') %}
    {{ return(pointer if viewed and viewed.identifier == table.identifier and name not in models else none) }}
{% endmacro %}


{# A column whose stored type holds the new one is `kept` as it is. One with another type has the column it `was`. #}
{% macro _column_changes(before, after) %}
    {% set changes = {'kept': [], 'widened': [], 'retyped': [], 'added': [], 'removed': []} %}
    {% set matched, named = [], tidemark._by_name(before) %}
    {% for new in after %}
        {% set old = named.get(new.name) or tidemark._find_column(before, new.name) %}
        {% do matched.append(old) %}
        {% if not old %}
            {% do changes.added.append(new) %}
        {% elif old.type == new.type or tidemark._holds(old, new) %}
            {% do changes.kept.append(old) %}
        {% else %}
            {% do changes['widened' if tidemark._holds(new, old) else 'retyped'].append(
                dict(new, name=old.name, sql=old.sql, was=old)
            ) %}
        {% endif %}
    {% endfor %}
    {% do changes.removed.extend(before | reject('in', matched)) %}
    {{ return(changes) }}
{% endmacro %}


{% macro _change_of_type(column) %}
    {{ return(column.name ~ ' was ' ~ column.was.type ~ ' and is now ' ~ column.type) }}
{% endmacro %}


{% macro _require_alterable(stream, widened, retyped) %}
    {% set ordering = (stream.identity + stream.place) | map(attribute='name') | map('lower') | list %}
    {% set ways_on = 'Cast it back; or give the column a new name, and keep the history with `tidemark migrate '
        ~ stream.name ~ '`; or start over with `tidemark reset ' ~ stream.name ~ '`.' %}
    {% for column in retyped if column.name | lower in ordering %}
        {% do tidemark._fail(stream.subject, tidemark._change_of_type(column)
            ~ ', but what is stored is keyed or ordered by it. ' ~ ways_on, needs='migrate') %}
    {% endfor %}

    {% set can_alter = tidemark._engine().can_alter %}
    {% for column in widened + retyped if can_alter and not can_alter(column.was, column, stream.table) %}
        {% do tidemark._fail(stream.subject, tidemark._change_of_type(column) ~ ', a change that this engine cannot '
            ~ 'make. ' ~ (ways_on if column.name | lower in ordering
                else 'Cast it back, or give the column a new name and run with --full-refresh.'),
            needs='migrate' if column.name | lower in ordering else 'engine') %}
    {% endfor %}
{% endmacro %}


{# The `retyped` columns as they can be stored with every value kept. A rebuild may take a type that holds both. #}
{% macro _without_loss(stream, stored, retyped, is_rebuilding) %}
    {% set columns, problems, widenable = [], [], [] %}
    {% for column in retyped %}
        {% set lost = [] %}
        {% for role in ['journal', 'quarantine'] if tidemark._find_column(stored[role], column.name) %}
            {% set losses = tidemark._losses(stream[role], column.was, column) %}
            {% do lost.append(losses ~ ' in its ' ~ role) if losses %}
        {% endfor %}
        {% set cause = tidemark._change_of_type(column) ~ ', which cannot hold ' ~ lost | join(' and ') ~ '. ' %}
        {% set wide = tidemark._holding_both(column.was, column) %}
        {# A contract fixes the type of the table, which would round what a retraction puts back. #}
        {% set may_widen = wide and not config.get('contract').enforced %}

        {% if not lost %}
            {% do columns.append(column) %}
        {% elif may_widen and is_rebuilding %}
            {% do columns.append(dict(wide, was=column.was)) %}
            {% do log('tidemark: ' ~ stream.subject ~ ': ' ~ cause ~ 'It is stored as ' ~ wide.type ~ '.', info=true) %}
        {% else %}
            {% do widenable.append(may_widen) %}
            {% do problems.append(cause ~ 'Nothing was changed. Cast it to ' ~ (wide or column.was).type
                ~ ('' if wide or column.was.kind == 'text' else ' if that holds its new values too') ~ ', or '
                ~ ('run with --full-refresh, which stores it so.' if may_widen
                    else 'give the column a new name and run with --full-refresh: history keeps the old one.')) %}
        {% endif %}
    {% endfor %}
    {% do tidemark._fail_on(stream.subject, problems, needs=none if widenable | reject | list else 'refresh') %}
    {{ return(columns) }}
{% endmacro %}


{% macro _require_allowed(stream, changes, policy) %}
    {% set allowed = {
        'ignore': ['added'],
        'append_new_columns': ['added', 'removed'],
        'sync_all_columns': ['added', 'removed', 'retyped'],
    }.get(policy, []) %}
    {% set refused = [] %}
    {% for change in ['added', 'removed', 'retyped'] if change not in allowed %}
        {% for column in changes[change] %}
            {% do refused.append(tidemark._change_of_type(column) if column.was else column.name ~ ' was ' ~ change) %}
        {% endfor %}
    {% endfor %}
    {% if refused %}
        {% do tidemark._fail(stream.subject, 'its columns have changed: ' ~ refused | join('; ')
            ~ ('. If one only has a new name, say so in renamed_columns' if changes.added and changes.removed)
            ~ '. Run with --full-refresh, or set on_schema_change to '
            ~ ("'append_new_columns' or " if not changes.retyped) ~ "'sync_all_columns'.", needs='refresh') %}
    {% endif %}
{% endmacro %}


{% macro _in_order_of(order, columns) %}
    {% set ordered, named = [], tidemark._by_name(columns) %}
    {% for column in order %}
        {% do ordered.extend([named.get(column.name) or tidemark._find_column(columns, column.name)] | select) %}
    {% endfor %}
    {{ return(ordered + columns | reject('in', ordered) | list) }}
{% endmacro %}


{#
    Gives a table every one of `columns`. The caller has seen that no value is lost. How values were spelled in their
    old type can be kept beside them.
#}
{% macro _align(relation, existing, columns, keep_old_values) %}
    {% set changes = tidemark._column_changes(existing, columns) %}
    {% set needed = changes.added + (changes.retyped if keep_old_values else []) %}
    {% do tidemark._fail(none, relation ~ ' keeps every column that it has had, and one more for each change of type. '
        ~ 'With ' ~ tidemark._count(needed | length) ~ ' more it would pass the limit of '
        ~ tidemark._count(tidemark._engine().most_stored_columns) ~ '. Nothing was changed. Change fewer columns, or '
        ~ 'start over with `tidemark reset`.') if not tidemark._has_room(relation, needed | length) %}
    {% for some in changes.added | batch(tidemark._engine().most_added_columns) %}
        {% set definitions = zip(some | map(attribute='sql'), some | map(attribute='type')) | map('join', ' ') %}
        {% do tidemark._alter(relation, 'add column ' ~ definitions | join(', add column ')) %}
    {% endfor %}
    {% for column in changes.widened %}
        {% do tidemark._execute(tidemark._sql('widen', relation, column.sql, column.type), 'Widen a column.') %}
    {% endfor %}
    {% do tidemark._engine().before_retype(relation) if changes.retyped and tidemark._engine().before_retype %}
    {% for column in changes.retyped %}
        {% set old = column.was %}
        {% if keep_old_values %}
            {% set kept = tidemark._checked_name((existing | length + loop.index) ~ '_' ~ column.name) %}
            {% do tidemark._alter(relation, 'add column ' ~ kept ~ ' ' ~ old.type) %}
            {% do tidemark._execute(tidemark._sql('retype', relation, kept, old.type, old.sql), 'Keep its values.') %}
        {% endif %}
        {% do tidemark._before_converting(old, column) %}
        {% do tidemark._execute(
            tidemark._sql('retype', relation, column.sql, column.type, tidemark._conversion(old, column)),
            'Give a column its new type.'
        ) %}
    {% endfor %}
{% endmacro %}


{# When a column is converted, its old values are kept beside it, under this name. #}
{% macro _checked_name(number_and_name) %}
    {{ return(tidemark._quote('_tidemark_was_checked_' ~ number_and_name)) }}
{% endmacro %}
