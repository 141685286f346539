{# dbt lets a contract differ from the query in digits or length, and the engine would round what the table takes in. #}

{# The stream's columns that an enforced contract gives a smaller type, each with that type as `contracted`. #}
{% macro _narrowed_by_contract(stream) %}
    {% set casts, narrowed = [], [] %}
    {% for declared in stream.node.columns.values() if (stream.node.config.get('contract') or {}).enforced %}
        {% set column = tidemark._find_column(stream.columns, declared.name) %}
        {% do casts.append(
            'cast(null as ' ~ api.Column.translate_type(declared.data_type) ~ ') as ' ~ column.sql
        ) if column and declared.data_type and '(' in declared.data_type ~ column.type and not column.lacks_equality %}
    {% endfor %}
    {% for contracted in (tidemark._query_columns('select ' ~ casts | join(', ')) if casts else []) %}
        {% set column = tidemark._find_column(stream.columns, contracted.name) %}
        {% do narrowed.append(dict(column, contracted=contracted.type)) if not tidemark._holds(contracted, column) %}
    {% endfor %}
    {{ return(narrowed) }}
{% endmacro %}


{# Fails if a contract would round a live row of `states`, a query for the table's rows. `cure` says what else helps. #}
{% macro _require_room_in_contract(stream, narrowed, states, cure) %}
    {% for column in narrowed %}
        {% set query %}
            select count(*) as lost, min(substr({{ tidemark._as_text(column) }}, 1, 60)) as example
            from ({{ states }}) as key_state
            where not _tidemark_deleted and cast({{ column.sql }} as {{ column.contracted }}) <> {{ column.sql }}
        {% endset %}
        {% set found = tidemark._row(query, 'Count the values that the contract would round.') %}
        {% do tidemark._fail(stream.subject, 'its contract makes ' ~ column.name ~ ' ' ~ column.contracted
            ~ ', which cannot hold ' ~ tidemark._count(found.lost, 'value') ~ " (such as '"
            ~ tidemark._shown(found.example) ~ "'). Give it the type " ~ column.type ~ ' in the contract and the '
            ~ 'query, or ' ~ cure ~ '.') if found.lost %}
    {% endfor %}
{% endmacro %}


{# Whether the `stored` table has a smaller type than the journal, from a contract that no longer asks for it. #}
{% macro _has_outlived_its_contract(stream, stored) %}
    {% for column in stored.table if column not in stored.journal %}
        {% set journalled = tidemark._find_column(stored.journal, column.name) %}
        {% if journalled and not tidemark._holds(column, journalled) and column.type != (
            tidemark._find_column(tidemark._narrowed_by_contract(stream), column.name) or {}
        ).get('contracted') %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# The saved query keeps this, so that a later run can tell which constraints the table was made with. #}
{% macro _contract_marker(node) %}
    {% set constraints = [] %}
    {% for owner in [node] + node.columns.values() | list
        if (node.config.get('contract') or {}).enforced and owner.constraints %}
        {% for constraint in owner.constraints %}
            {% do constraints.append([
                owner.name if owner.data_type, constraint.type, constraint.expression, constraint.columns,
            ] | select | join(' ')) %}
        {% endfor %}
    {% endfor %}
    {{ return(tidemark._marker('contract', {'digest': local_md5(constraints | join('\n'))})) }}
{% endmacro %}


{% macro _has_other_constraints(stream, stored) %}
    {% set saved = stored.saved_query and tidemark._sealed_among(tidemark._saved_query_rows(stream)) %}
    {% set markers = tidemark._markers('contract', saved.query or '') if saved else [] %}
    {{ return(markers and markers[0].marker != tidemark._contract_marker(stream.node)) }}
{% endmacro %}
