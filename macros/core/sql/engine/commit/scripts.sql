{#
    The commit strategy where a transaction covers several tables, but does not outlast one call to the engine.
    transactions.sql lists its entries.

    The writer prepares everything in work tables, having read the ledger up to some row. It then sends one script,
    which begins, checks that this row is still the newest, writes and commits. Of two scripts that pass the check at
    once, the engine must fail one: by the ledger's key, or by its `lock`.
#}
{% macro _scripts() %}
    {{ return(dict(
        tidemark._transactions(),
        commit=tidemark._commit_by_script,
        renew=tidemark._renew_by_script,
        end_rows=tidemark._end_rows_by_script,
        holds_locks=false,
        sends_scripts=true,
        send=tidemark._send_script
    )) }}
{% endmacro %}


{% macro _send_script(statements) %}
    {% do tidemark._execute(tidemark._sql('script', statements | join('\n;\n')), 'Do all of this, or none of it.') %}
{% endmacro %}


{% macro _commit_by_script(ledger, writes) %}
    {% set batch = (writes | selectattr('kind', 'equalto', 'record') | first).row.batch %}
    {% call tidemark._together() %}
        {% do tidemark._guard(
            ledger.owner,
            tidemark._is_newest_in(ledger.relation, batch - 1),
            ledger.subject ~ ': another run has committed batch ' ~ batch
                ~ ' first, so this one has written nothing of it. Run again.'
        ) %}
        {% do tidemark._commit_in_transaction(ledger, writes) %}
    {% endcall %}
    {% do tidemark._drop_work_tables(ledger.owner) %}
{% endmacro %}


{# Fails the script with `message` unless `condition` holds, and has it collide with any other for this `owner`. #}
{% macro _guard(owner, condition, message) %}
    {% do tidemark._execute(tidemark._lock_statement(owner), 'Keep other writers out.') %}
    {% do tidemark._execute(
        tidemark._sql('fail_unless', condition, tidemark._literal('tidemark: ' ~ message)),
        'See that no other writer has come first.'
    ) %}
{% endmacro %}


{# At once, so that a table never has other columns than its journal. #}
{% macro _renew_by_script(ledger, table, fill, of) %}
    {% call tidemark._together() %}
        {% do tidemark._swap_in(table, tidemark._renew_in_transaction(ledger, table, fill, of)) %}
    {% endcall %}
    {{ return(table) }}
{% endmacro %}


{# dbt has been handed no rows. #}
{% macro _end_rows_by_script(table, id, added, ended, is_unchanged) %}
    {% call tidemark._together() %}
        {% do tidemark._guard(table, is_unchanged, 'snapshot ' ~ model.name
            ~ ': another run has added to it meanwhile, so this one has written nothing. Run again.') %}
        {% do tidemark._execute(tidemark._insert(table, added.names, added.rows)) %}
        {% do tidemark._end_rows_in_transaction(table, id, added, ended, is_unchanged) %}
    {% endcall %}
    {{ return(true) }}
{% endmacro %}
