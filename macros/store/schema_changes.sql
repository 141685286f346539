{#
    Reconciles the query's columns with the stored ones, as on_schema_change allows. The journal and quarantine never
    lose a column. Returns the stream with the columns that result, and whether its table is to be made again.
#}
{% macro _fit_columns(stream, stored, is_rebuilding) %}
    {# Without the table, only the journal is left to say what was stored, and it keeps removed columns too. #}
    {% set before = tidemark._stored_columns(stored if stored.table else dict(stored, table=stream.columns)) %}
    {% set changes = tidemark._column_changes(before, stream.columns) %}
    {% set policy = 'sync_all_columns' if is_rebuilding
        else stream.node.unrendered_config.get('on_schema_change') and config.get('on_schema_change') %}
    {% do tidemark._require_allowed(stream, changes, policy) %}

    {% set added = [] if policy == 'ignore' else changes.added %}
    {% set columns = changes.kept + changes.widened + changes.retyped + added %}
    {% if policy == 'append_new_columns' and changes.removed %}
        {% for column in changes.removed %}
            {% do columns.append(dict(column, is_absent=true)) %}
        {% endfor %}
        {% do tidemark._warn(stream.subject, 'its query no longer returns '
            ~ changes.removed | map(attribute='name') | join(', ')
            ~ ", so new rows have NULL there. Set on_schema_change='sync_all_columns' to drop what is gone.") %}
    {% endif %}
    {% set columns = tidemark._in_order_of(stream.columns if is_rebuilding else before, columns) %}
    {% set fitted = tidemark._with_columns(stream, columns, stream.query) %}

    {# A column that comes back still has its old values in the journal. #}
    {% set needed = dict(
        changes,
        kept=[],
        added=added,
        removed=changes.removed if policy == 'sync_all_columns' else [],
        refilled=added | selectattr('name', 'in', stored.journal | map(attribute='name') | list) | list
    ) %}
    {% set kinds = needed.items() | selectattr(1) | map('first') | list %}
    {% for role in ['journal', 'quarantine'] if kinds and stored[role] %}
        {% do tidemark._align(stream[role], stored[role], columns, keep_old_values=true) %}
    {% endfor %}

    {% set is_outdated = kinds | reject('in', tidemark._engine().alters) | list %}
    {% if kinds and stored.table and not (is_outdated or is_rebuilding) %}
        {% do tidemark._alter_state_table(fitted, before, needed) %}
    {% endif %}
    {{ return((fitted, is_outdated)) }}
{% endmacro %}


{% macro _alter_state_table(stream, before, needed) %}
    {% for column in needed.removed %}
        {% do tidemark._alter(stream.table, 'drop column ' ~ column.sql) %}
    {% endfor %}
    {% do tidemark._align(stream.table, before, stream.columns, keep_old_values=false) %}
    {% for column in needed.refilled %}
        {% do tidemark._execute(tidemark._sql(
            'update_from', stream.table, '(' ~ tidemark._state_from_journal(stream) ~ ')',
            column.sql ~ ' = source.' ~ column.sql, tidemark._match(stream.key, 'target', 'source')
        ), 'Give a column that has come back its old values.') %}
    {% endfor %}
{% endmacro %}


{% macro _column_changes(before, after) %}
    {% set changes = {'kept': [], 'widened': [], 'retyped': [], 'added': [], 'removed': []} %}
    {% set matched = [] %}
    {% for new in after %}
        {% set old = tidemark._find_column(before, new.name) %}
        {% do matched.append(old) %}
        {% if not old %}
            {% do changes.added.append(new) %}
        {% elif old.type == new.type or tidemark._holds(old, new) %}
            {% do changes.kept.append(old) %}
        {% else %}
            {% do changes['widened' if tidemark._holds(new, old) else 'retyped'].append(dict(new, was=old.type)) %}
        {% endif %}
    {% endfor %}
    {% do changes.removed.extend(before | reject('in', matched)) %}
    {{ return(changes) }}
{% endmacro %}


{% macro _require_allowed(stream, changes, policy) %}
    {% set ordering = (stream.key + stream.cursor + stream.version) | map(attribute='name') | list %}
    {% for column in changes.retyped if column.name in ordering %}
        {% do tidemark._fail(stream.subject, column.name ~ ' was ' ~ column.was ~ ' and is now ' ~ column.type
            ~ ', but what is stored is keyed or ordered by it. Cast it back, or start over with `tidemark reset '
            ~ stream.name ~ '`.') %}
    {% endfor %}

    {% set allowed = {
        'ignore': ['added'],
        'append_new_columns': ['added', 'removed'],
        'sync_all_columns': ['added', 'removed', 'retyped'],
    }.get(policy, []) %}
    {% set refused = [] %}
    {% for change in ['added', 'removed', 'retyped'] if change not in allowed %}
        {% for column in changes[change] %}
            {% do refused.append(
                column.name ~ (' was ' ~ column.was ~ ' and is now ' ~ column.type if column.was else ' was ' ~ change)
            ) %}
        {% endfor %}
    {% endfor %}
    {% if refused %}
        {% do tidemark._fail(stream.subject, 'its columns have changed: ' ~ refused | join('; ')
            ~ ". Run with --full-refresh, or set on_schema_change to 'append_new_columns' or 'sync_all_columns'.") %}
    {% endif %}

    {% set can_alter = tidemark._engine().can_alter %}
    {% for column in changes.widened + changes.retyped
        if can_alter and not can_alter(tidemark._column(column.name, column.was), column) %}
        {% do tidemark._fail(stream.subject, column.name ~ ' was ' ~ column.was ~ ' and is now ' ~ column.type
            ~ ', a change that this engine cannot make. Cast it back, or give the column a new name.') %}
    {% endfor %}
{% endmacro %}


{% macro _in_order_of(order, columns) %}
    {% set ordered = [] %}
    {% for column in order %}
        {% do ordered.extend([tidemark._find_column(columns, column.name)] | select) %}
    {% endfor %}
    {{ return(ordered + columns | reject('in', ordered) | list) }}
{% endmacro %}


{# Gives a table every one of `columns`. Where a new type may not hold the old values, they can be kept beside it. #}
{% macro _align(relation, existing, columns, keep_old_values) %}
    {% set changes = tidemark._column_changes(existing, columns) %}
    {% for column in changes.added %}
        {% do tidemark._alter(relation, 'add column ' ~ column.sql ~ ' ' ~ column.type) %}
    {% endfor %}
    {% for column in changes.widened %}
        {% do tidemark._alter(relation, 'alter column ' ~ column.sql ~ ' set data type ' ~ column.type) %}
    {% endfor %}
    {% for column in changes.retyped %}
        {% set old = tidemark._find_column(existing, column.name) %}
        {% if keep_old_values %}
            {% set kept = tidemark._quote('_tidemark_was_' ~ (existing | length + loop.index) ~ '_' ~ column.name) %}
            {% do tidemark._alter(relation, 'add column ' ~ kept ~ ' ' ~ old.type) %}
            {% do tidemark._alter(
                relation, 'alter column ' ~ kept ~ ' set data type ' ~ old.type ~ ' using ' ~ old.sql
            ) %}
        {% endif %}
        {% set converted = tidemark._try_cast(tidemark._as_text(old), column.type) %}
        {% do tidemark._alter(
            relation, 'alter column ' ~ column.sql ~ ' set data type ' ~ column.type ~ ' using ' ~ converted
        ) %}
    {% endfor %}
{% endmacro %}
