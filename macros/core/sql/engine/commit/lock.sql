{#
    Holds `relation` until the commit. Shared holders keep writers out, but not each other. Returns whether it is held:
    if so, what is read stands still, and what is written commits together.
#}
{% macro _lock(relation, shared=false) %}
    {% set engine = tidemark._engine() %}
    {% if engine.unfit_setting %}
        {% do tidemark._fail(relation.identifier, 'the profile sets ' ~ engine.unfit_setting
            ~ ', so data and checkpoint could not commit together. Remove that setting.') %}
    {% endif %}
    {% do tidemark._begin() %}
    {# Every writer comes this way. A project without Tidemark's vars, or any under a package, is spared the check. #}
    {% do tidemark._require_writable(relation) if not shared and (
        var('tidemark_disposable_targets', none) or var('tidemark', none) or var(project_name, none)
    ) %}
    {% do tidemark._execute(tidemark._lock_statement(relation, shared), 'Keep other writers out.')
        if not engine.commit.sends_scripts %}
    {{ return(tidemark._locks_hold()) }}
{% endmacro %}


{% macro _locks_hold() %}
    {{ return(tidemark._engine().commit.holds_locks) }}
{% endmacro %}


{# Opens the transaction that a lock needs. A node that locks in a hook calls it first, ahead of the user's hooks. #}
{% macro _begin() %}
    {% set step = tidemark._engine().begin %}
    {% do step() if step %}
{% endmacro %}


{% macro _lock_statement(relation, shared=false) %}
    {% set name = tidemark._literal(tojson(['tidemark', relation.schema, relation.identifier])) %}
    {{ return(tidemark._sql('lock', name, '_shared' if shared else '', relation)) }}
{% endmacro %}


{# What stands in for a lock where none is held: a condition that no batch has come since this one. #}
{% macro _is_newest_in(ledger, batch) %}
    {{ return('(select coalesce(max(batch), 0) from ' ~ ledger ~ ') = ' ~ batch) }}
{% endmacro %}
