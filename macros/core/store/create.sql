{% macro _create_missing(stream, stored) %}
    {% if not stored.ledger %}
        {% do tidemark._create_table(stream.ledger, tidemark._ledger_columns(), primary_key='batch') %}
    {% endif %}
    {% if not stored.saved_query %}
        {% do tidemark._create_table(stream.saved_query, tidemark._saved_query_columns()) %}
    {% endif %}
    {% if not stored.audits %}
        {% do tidemark._create_table(stream.audits, tidemark._audit_columns()) %}
    {% endif %}
    {% if not stored.journal %}
        {% do tidemark._create_as(stream, 'journal', stream.journal) %}
        {% do tidemark._index(stream.journal, tidemark._list(stream.identity)) %}
        {% do tidemark._index(stream.journal, '_tidemark_batch') %}
    {% endif %}
    {% if not stored.quarantine %}
        {% do tidemark._create_as(stream, 'quarantine', stream.quarantine) %}
        {% do tidemark._index(stream.quarantine, '_tidemark_batch') %}
    {% endif %}
    {% if not stored.table and not stored.journal %}
        {% do tidemark._create_state_table(stream, stream.table, is_empty=true) %}
        {% do tidemark._create_tombstones(stream, stream.tombstones, is_empty=true) %}
    {% endif %}
{% endmacro %}


{% macro _create_as(stream, role, relation) %}
    {% do tidemark._create_table(
        relation,
        tidemark._added_columns(role),
        columns=stream.columns,
        properties=tidemark._sql('table_properties', stream, role)
    ) %}
{% endmacro %}


{# The table that readers use, filled from the journal. #}
{% macro _create_state_table(stream, relation, is_empty=false) %}
    {% if config.get('contract').enforced %}
        {% do tidemark._require_room_in_contract(
            stream, tidemark._narrowed_by_contract(stream), tidemark._state_from_journal(stream),
            'correct the stored values first: round them in the query, and run --full-refresh with the contract off'
        ) if not is_empty %}
        {% set shape = get_table_columns_and_constraints() ~ tidemark._sql('table_properties', stream, 'table') %}
        {% do tidemark._execute('create table ' ~ relation ~ ' ' ~ shape, 'Make the table by its contract.') %}
        {% for name, type in tidemark._added_columns('table').items() if name not in model.columns %}
            {% do tidemark._alter(relation, 'add column ' ~ name ~ ' ' ~ tidemark._type(type)) %}
        {% endfor %}
    {% else %}
        {% do tidemark._create_as(stream, 'table', relation) %}
    {% endif %}
    {% do tidemark._fill_from_journal(stream, relation, 'not _tidemark_deleted') if not is_empty %}
    {% do tidemark._index(relation, tidemark._list(stream.key), unique=true) %}
    {# A partial batch finds its stored rows by their scope. #}
    {% set scope = tidemark._named_columns('scope', stream.settings.scope, stream.columns, []) %}
    {% do tidemark._index(relation, tidemark._list(scope)) if scope != stream.key[:scope | length] %}
{% endmacro %}


{# It has the columns of the stream's table, in their order, and none of its constraints. #}
{% macro _create_tombstones(stream, relation, is_empty=false) %}
    {% do tidemark._execute(
        'create table ' ~ relation ~ ' as select * from ' ~ stream.table ~ ' where false', 'Make room for tombstones.'
    ) %}
    {% set ever_deleted = '(select * from ' ~ stream.journal ~ ' where _tidemark_deleted)' %}
    {% do tidemark._fill_from_journal(stream, relation, '_tidemark_deleted', ever_deleted) if not is_empty %}
    {% do tidemark._index(relation, tidemark._list(stream.key), unique=true) %}
{% endmacro %}


{% macro _fill_from_journal(stream, relation, condition, keys=none) %}
    {% set rows = 'select * from (' ~ tidemark._state_from_journal(stream, keys) ~ ') as key_state where '
        ~ condition %}
    {% do tidemark._execute(
        tidemark._insert(relation, tidemark._stored_names(stream, 'table'), rows), 'Fill it from the journal.'
    ) %}
{% endmacro %}


{# A contract may list the two columns that Tidemark adds, or leave them out. #}
{% macro _assert_contract(stream) %}
    {% set shape %}
        select
            {{ tidemark._list(stream.columns) }}
            {%- for name, type in tidemark._added_columns('table').items() if name in model.columns %},
            {{ tidemark._cast('null', type) }} as {{ name }}
            {%- endfor %}
        from (
            {{ stream.query.sql }}
        ) as contracted
    {% endset %}
    {% do get_assert_columns_equivalent(shape) %}
{% endmacro %}
