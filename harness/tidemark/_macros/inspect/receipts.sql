{# Stores what a command did, in the target's schema. Each row is one stream, test or reconciliation of one run. #}
{% macro _store_receipt(rows) %}
    {% set table = tidemark._receipts_table() %}
    {% set types = {
        'run_id': 'text', 'git_revision': 'text', 'started_at': 'timestamp', 'finished_at': 'timestamp', 'kind': 'text',
        'name': 'text', 'status': 'text', 'message': 'text', 'cursor_before': 'text', 'cursor_after': 'text',
        'batch': 'integer', 'failures': 'integer',
    } %}
    {% do tidemark._lock(table) %}
    {% if not tidemark._columns_of(table) %}
        {% do tidemark._execute('create schema if not exists ' ~ table.without_identifier().include(database=false))
            if not adapter.check_schema_exists(table.database, table.schema) %}
        {% do tidemark._create_table(table, types) %}
    {% endif %}
    {% do tidemark._insert_rows(table, types, rows) %}
    {% do adapter.commit() %}
{% endmacro %}
