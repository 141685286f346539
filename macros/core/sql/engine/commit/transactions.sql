{#
    A commit strategy makes the writes of a batch take effect together. This one leaves that to a transaction.

      commit(ledger, writes)            carries out the writes; store/writes.sql describes both
      finish(ledger, before)            completes a commit that another runner left half made, or returns true to have
                                        it undone. `before` is 'rebuild' or 'reset' if one of those is to follow
      renew(ledger, table, fill, of)    has `fill(of, relation)` make `table` anew, and returns where that now is
      end_rows(table, id, added, ended, is_unchanged)      see below
      holds_locks                       what _lock returns
      sends_scripts                     whether statements commit together only if they are sent in one call
      send(statements)                  if so, sends those of a _together block
      ledger_columns                    columns that it adds to a ledger
      ledger_rows                       rows that it adds ahead of each commit
      tick                              the least time between two rows of a ledger, in seconds
#}
{% macro _transactions() %}
    {{ return({
        'commit': tidemark._commit_in_transaction,
        'finish': false,
        'renew': tidemark._renew_in_transaction,
        'end_rows': tidemark._end_rows_in_transaction,
        'holds_locks': true,
        'sends_scripts': false,
        'ledger_columns': {},
        'ledger_rows': 0,
        'tick': '0.000001',
    }) }}
{% endmacro %}


{# A replacement is a delete and an insert, which beats MERGE on a large DuckDB table. #}
{% macro _commit_in_transaction(ledger, writes) %}
    {% for write in writes %}
        {% if write.kind == 'record' %}
            {% do tidemark._insert_rows(ledger.relation, ledger.types, [write.row], write.why) %}
        {% elif write.kind == 'remove' %}
            {% do tidemark._execute('delete from ' ~ write.relation ~ ' where ' ~ write.condition, write.why) %}
        {% else %}
            {% if write.kind == 'replace' %}
                {% set delete %}
                    delete from {{ write.relation }} as stored
                    where {{ tidemark._is_among(write.key, write.replaced, 'stored') }}
                {% endset %}
                {% do tidemark._execute(delete, 'Take out the rows that are replaced.') %}
            {% endif %}
            {% do tidemark._execute(tidemark._insert(write.relation, write.names, write.rows), write.why) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Beside the table, so that readers keep the old one until the swap. #}
{% macro _renew_in_transaction(ledger, table, fill, of) %}
    {% set stem = tidemark._shortened(table.identifier, tidemark._engine().longest_name - '__rebuilt' | length) %}
    {% set renewed = tidemark._beside(table.incorporate(path={'identifier': stem}), '__rebuilt') %}
    {% do fill(of, renewed) %}
    {{ return(renewed) }}
{% endmacro %}


{#
    Gives rows of a snapshot, known by the column `id`, the dbt_valid_to that the relation `ended` has for them. Where
    locks are held, dbt has just inserted the `added` rows, and nobody else can have written. Returns whether it did.
#}
{% macro _end_rows_in_transaction(table, id, added, ended, is_unchanged) %}
    {% do tidemark._execute(tidemark._sql(
        'update_from', table, ended, 'dbt_valid_to = source.dbt_valid_to', 'target.' ~ id ~ ' = source.' ~ id
    )) %}
    {{ return(true) }}
{% endmacro %}
