{# Before a run reads: drops what is `stored` unless this same model has built it. Returns what is stored then. #}
{% macro _start_over_if_changed(declared, query, stored) %}
    {# This raises what is wrong with the settings, while nothing is lost yet. #}
    {% set stream = tidemark._with_columns(declared, query.columns, query) %}
    {% set record, types = tidemark._table(stream, 'built_from'), {'logic': 'text'} %}
    {% set built = tidemark._value('select logic from ' ~ record, 'Read what it was built from.')
        if tidemark._columns_of(record) else none %}
    {% set logic = tidemark._logic_to_build_from(stream) %}

    {% set cause = stored.ledger and tidemark._cause_to_start_over(stream, stored, built, logic) %}
    {% if cause %}
        {% do tidemark._start_over(stream, cause) %}
    {% elif not stored.ledger %}
        {% do tidemark._adopt(stream, is_rebuilding=true) if stored.values() | select | list %}
    {% endif %}
    {% do tidemark._remark('built from a sample') if logic == 'sample' %}

    {% set is_new = cause or not stored.ledger %}
    {% if logic and (is_new or not built) %}
        {% do tidemark._execute('drop table if exists ' ~ record, 'Forget what it was built from.') %}
        {% do tidemark._create_table(record, types) %}
        {% do tidemark._insert_rows(record, types, [{'logic': logic}], 'Remember what it is built from.') %}
    {% endif %}
    {{ return(tidemark._stored(stream) if is_new else stored) }}
{% endmacro %}


{# A digest of the code and settings that decide its rows; 'sample' under --sample; and none under --empty. #}
{% macro _logic_to_build_from(stream) %}
    {% if tidemark._reads_a_sample() %}
        {{ return(none) }}
    {% elif tidemark._is_sampled() %}
        {{ return('sample') }}
    {% endif %}
    {% set judging = stream.settings.items() | selectattr(0, 'in', tidemark._settings_with('judges')) | list %}
    {% set parts = [stream.logic, dict(judging)] %}
    {% for view in tidemark._unstored_above(stream.node) %}
        {% do parts.append(tidemark._logic(view)) %}
    {% endfor %}
    {{ return(local_md5(tidemark._json(parts, sort_keys=true))) }}
{% endmacro %}


{# A clause, or none. #}
{% macro _cause_to_start_over(stream, stored, built, logic) %}
    {% do tidemark._require_known_format(stream) %}
    {% set layout = tidemark._layout_changes(tidemark._stored_layout(stream), stream.layout) %}
    {% set columns = tidemark._column_changes(tidemark._stored_columns(stored), stream.columns) %}
    {% set policy = tidemark._on_schema_change(stream) %}
    {# A clone has no record yet. Its SQL may differ from production's by the target alone, so only its code counts. #}
    {% set saved = not built and tidemark._saved_query(stream) %}
    {% set is_edited = built != logic if built else saved and tidemark._code_marker(stream.node) not in saved.query %}

    {% for applies, cause in [
        (should_full_refresh(), 'it is a full refresh'),
        (logic == 'sample', 'it reads a sample'),
        (logic and built == 'sample', 'it was built from a sample'),
        (not (stored.table and stored.journal) or tidemark._is_foreign(stored), 'it had lost a table'),
        (layout, tidemark._layout_changes_in_words(layout)),
        (
            columns.widened or columns.retyped or (columns.added and policy != 'ignore')
                or (columns.removed and policy != 'append_new_columns'),
            'its columns have changed'
        ),
        (logic and is_edited, 'its logic has changed'),
    ] if applies %}
        {{ return(cause) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# After the `run`: builds the stream again if it no longer fits its source, as when a view has moved on by a day. #}
{% macro _start_over_if_astray(declared, sql, run) %}
    {% set hold, finding = run.state.hold, run.state.audit.get('finding') %}
    {% set cause = hold.explanation if hold and hold.reason in ('gap', 'rewound')
        else finding.split('. ')[0] if finding and not run.is_new else none %}
    {% if not cause or tidemark._reads_a_sample() %}
        {{ return(run) }}
    {% endif %}
    {% do tidemark._start_over(run.stream, cause) %}
    {{ return(tidemark._run(tidemark._without_gates(declared), sql)) }}
{% endmacro %}


{# A reset that keeps nothing aside. #}
{% macro _start_over(stream, cause) %}
    {% for relation in tidemark._end_history(stream, {'decided_by': target.name, 'note': cause})
        if tidemark._columns_of(relation) %}
        {% do adapter.drop_relation(load_cached_relation(relation) or relation) %}
    {% endfor %}
    {% do tidemark._remark('started over, since ' ~ cause) %}
{% endmacro %}
