{# What the macro `plan` can tell without a run: how a stream's settings and columns differ from what is stored. #}

{# A stream's line in the plan. Where the run would refuse the difference, this fails with the run's error. #}
{% macro _compared_with_stored(node) %}
    {% set declared = tidemark._through('locate', tidemark._stream(node, tidemark._place_in_production(node))) %}
    {% do tidemark._fail_on(declared.subject, declared.problems) %}
    {% set former = tidemark._former_stream(declared) %}
    {% set stream = former or declared %}
    {% set stored = tidemark._stored(stream) %}
    {% if not stored.ledger %}
        {% do tidemark._adopt(stream, is_rebuilding=false)
            if stored.table or stored.tombstones or stored.journal or stored.quarantine %}
        {{ return(tidemark._planned(node.unique_id, 'build', 'nothing is stored yet')) }}
    {% endif %}
    {% set layout = tidemark._require_readable(stream, stored).layout %}
    {% do tidemark._refuse_foreign_table(stream) if tidemark._is_foreign(stored) %}

    {% set sql = tidemark._saved_sql_if_current(stream) or tidemark._sql_outside_a_run(node) %}
    {% if not sql %}
        {{ return(tidemark._planned(node.unique_id, 'unknown', 'only a run can compile its new code')) }}
    {% endif %}
    {% set query, renames = tidemark._query(stream, sql), tidemark._column_renames(stream, stored.journal) %}
    {% set wanted, standing = tidemark._with_columns(stream, query.columns, query), tidemark._standing(stream) %}
    {% do tidemark._require_same_layout(wanted, layout and tidemark._renamed_layout(layout, renames)) %}
    {% set columns = tidemark._allowed_column_changes(wanted, standing.columns or wanted.columns) %}

    {% set renamed = ([former.table.identifier ~ ' to ' ~ node.alias] if former else [])
        + renames.items() | map('join', ' to ') | list %}
    {% set ran = stored.saved_query and tidemark._value('select transform_version from ' ~ stream.saved_query) %}
    {# Of a version that an earlier release or the user gave, only the saved query tells. #}
    {% set is_edited = not ran.startswith(stream.logic) if tidemark._full_match('[0-9a-f]{6}-[0-9a-f]{32}', ran or '')
        else ran and not tidemark._saved_sql_if_current(stream) %}
    {% set keeps_old_logic = is_edited and wanted.cursor != [] %}
    {% set parts = tidemark._changes_in_words(renamed, columns) %}
    {% do parts.append('its code has changed, and stored rows may keep the old logic') if keeps_old_logic %}
    {% do parts.append('held already as ' ~ standing.state.hold.reason) if standing.state.hold %}
    {% set action = 'hold' if standing.state.hold
        else 'rename' if renamed
        else 'change_columns' if columns.values() | select | list
        else 'refresh' if keeps_old_logic
        else 'fits' %}
    {{ return(dict(
        tidemark._planned(
            node.unique_id, action, parts | join('; ') or 'its settings and columns are the same', keeps_old_logic
        ),
        columns=columns,
        batch=standing.state.batch
    )) }}
{% endmacro %}


{# The names of the columns that on_schema_change would have `added`, `removed` and `retyped`. #}
{% macro _allowed_column_changes(stream, before) %}
    {% set policy = tidemark._on_schema_change(stream) %}
    {% set changes = tidemark._column_changes(before, stream.columns) %}
    {% do tidemark._require_alterable(stream, changes.widened, changes.retyped) %}
    {% do tidemark._require_allowed(stream, changes, policy) %}
    {% set names = tidemark._changed_names(before, stream.columns) %}
    {{ return(dict(
        names,
        added=[] if policy == 'ignore' else names.added,
        removed=names.removed if policy == 'sync_all_columns' else []
    )) }}
{% endmacro %}


{# A model's query; or none if it asks about itself, or reads what is not stored, which an operation cannot answer. #}
{% macro _sql_outside_a_run(node) %}
    {% if modules.re.search('[{][{%][^}]*\\b(this|model[.]|config[.]|is_incremental)\\b', node.raw_code) %}
        {{ return(none) }}
    {% endif %}
    {% for parent in tidemark._dependencies(node) if parent.resource_type in ('model', 'seed', 'snapshot')
        and (parent.config.materialized == 'ephemeral'
            or not tidemark._columns_of(tidemark._place_in_production(parent))) %}
        {{ return(none) }}
    {% endfor %}
    {{ return(render(node.raw_code)) }}
{% endmacro %}
