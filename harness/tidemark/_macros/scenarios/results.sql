{# What a scenario's run has left, as text. #}

{# The `columns` of a relation, and as `rows` a list of texts for each row that the clauses after `from` keep. #}
{% macro _table_as_text(relation, clauses='', columns=none) %}
    {% set columns = columns or tidemark._columns_of(relation) %}
    {% if not columns %}
        {% do tidemark._fail(none, relation.identifier ~ ' has not been built.') %}
    {% endif %}
    {% set query = 'select ' ~ tidemark._as_texts(columns, 'value') ~ ' from ' ~ relation ~ ' ' ~ clauses %}
    {{ return({'columns': columns, 'rows': tidemark._execute(query, fetch=true).rows | map('list') | list}) }}
{% endmacro %}


{# The same for the `part` of a node that a scenario expects, with the names of its `key` and `payload`. #}
{% macro _scenario_rows(relation, stream, part) %}
    {% if not stream %}
        {% set table = tidemark._table_as_text(relation, 'where dbt_valid_to is null' if part == 'current' else '') %}
        {{ return(dict(table, key=[])) }}
    {% endif %}
    {% set opened = tidemark._open_stream(stream) %}
    {% set relation, clauses = {
        'rows': (opened.table, ''),
        'tombstones': (opened.tombstones, ''),
        'quarantined': (opened.quarantine, "where _tidemark_reason <> 'held'"),
    }[part] %}
    {{ return(dict(
        tidemark._table_as_text(relation, clauses),
        key=opened.key | map(attribute='name') | list,
        payload=opened.payload | map(attribute='name') | list
    )) }}
{% endmacro %}


{# Typed texts as _table_as_text would spell their values in this column. #}
{% macro _respelled(column, texts) %}
    {% set spelled = {} %}
    {% for part in texts | batch(1) | batch(1000) %}
        {% set query %}
            select typed, {{ tidemark._as_text(dict(column, sql='given_value')) }} as spelled
            from (
                select given.column_1 as typed, {{ tidemark._given_value('given.column_1', column) }} as given_value
                from {{ tidemark._texts(part) }}
            ) as converted
        {% endset %}
        {% do spelled.update(dict(tidemark._execute(query, fetch=true).rows | map('list') | list)) %}
    {% endfor %}
    {{ return(spelled) }}
{% endmacro %}


{# The number of the newest batch of the stream at `relation`, or 0. #}
{% macro _batch_so_far(relation) %}
    {% set ledger = tidemark._beside(relation, '__batches') %}
    {{ return(tidemark._columns_of(ledger) and tidemark._value('select max(batch) from ' ~ ledger) or 0) }}
{% endmacro %}


{# The newest row of a stream's ledger, if it has one, with its open `hold` in words. #}
{% macro _newest_batch(stream) %}
    {% set opened = tidemark._open_stream(stream, optional=true) %}
    {% set state = tidemark._state(opened) if opened.is_built else {} %}
    {% if not state.get('batch') %}
        {{ return({}) }}
    {% endif %}
    {{ return(dict(
        tidemark._ledger_row(opened, state.batch),
        hold=state.hold.reason ~ ': ' ~ state.hold.explanation if state.hold else none
    )) }}
{% endmacro %}
