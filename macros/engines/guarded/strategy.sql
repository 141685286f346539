{#
    The commit strategy where a script can change the rows of several tables at once, but DDL commits by itself.
    transactions.sql lists its entries, and scripts.sql says how a batch commits.

    The engine's `lock` updates the one row of the owner's lock table, so that of two scripts the second fails, or waits
    and then finds that it has been overtaken. Each statement of DDL is sent alone, so a step that has any must be safe
    to repeat from wherever it has stopped.
#}
{% macro _guarded_scripts() %}
    {{ return(dict(tidemark._scripts(), send=tidemark._send_around_ddl, renew=tidemark._renew_aside)) }}
{% endmacro %}


{% macro _send_around_ddl(statements) %}
    {% for lock in tidemark._memory().pop('_tidemark_lock_tables', {}).values() if not load_cached_relation(lock) %}
        {% do tidemark._execute('create table if not exists ' ~ lock ~ ' as select 0 as turn', 'Make its lock.') %}
    {% endfor %}
    {% set changes = [] %}
    {% for statement in statements %}
        {% if modules.re.search('^(?:-- .*\n)?(?:create|alter|drop) ', statement) %}
            {% do tidemark._send_script(changes) if changes %}
            {% do changes.clear() %}
            {% do tidemark._execute(statement, 'This cannot be part of a transaction.') %}
        {% else %}
            {% do changes.append(statement) %}
        {% endif %}
    {% endfor %}
    {% do tidemark._send_script(changes) if changes %}
{% endmacro %}


{# For the engine's `lock`. The table is made, if need be, before the script is sent. #}
{% macro _lock_table(owner) %}
    {% set stem = tidemark._shortened(owner.identifier, tidemark._engine().longest_name - '___lock' | length) %}
    {% set lock = tidemark._beside(owner.incorporate(path={'identifier': stem}), '__lock', prefix='_') %}
    {% do tidemark._memory().setdefault('_tidemark_lock_tables', {}).update({lock | string: lock}) %}
    {{ return(lock) }}
{% endmacro %}


{#
    While the table is missing no batch can commit, so the check after the drop shows that the new one lacks none.
    If a run stops there, the next restores the table from the journal.
#}
{% macro _renew_aside(ledger, table, fill, of) %}
    {% set renewed = tidemark._lasting_work_table(ledger.owner, 'renewed_' ~ local_md5(table.identifier)[:8]) %}
    {% set newest = tidemark._value('select coalesce(max(batch), 0) from ' ~ ledger.relation, 'See where it stands.') %}
    {% call tidemark._together() %}
        {% do fill(of, renewed) %}
        {% do tidemark._execute('drop table if exists ' ~ table, 'Make way for the new table.') %}
        {% do tidemark._guard(ledger.owner, tidemark._is_newest_in(ledger.relation, newest), ledger.subject
            ~ ': another run has committed while this one made its table anew. Run again, to restore the table.') %}
        {% do tidemark._rename(renewed, table.identifier) %}
    {% endcall %}
    {{ return(table) }}
{% endmacro %}
