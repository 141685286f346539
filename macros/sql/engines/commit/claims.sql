{#
    The commit strategy for an engine on which each statement commits alone. transactions.sql lists its entries.

    1. The writer prepares everything in work tables, having read the ledger up to some row.
    2. It appends a `claimed` row right after that one. Of two writers only one can, and this is the commit: the row
       holds, in `_redo`, the statements that carry the batch out.
    3. It runs them. The last appends to the ledger, which closes the claim.

    Each statement does nothing once its work is done or the claim is closed, and the engine must fail one of two
    merges into a table that run at once. So whoever finds a claim open can finish it, whether its writer is dead or
    only slow.
#}
{% macro _claims() %}
    {{ return({
        'commit': tidemark._commit_by_claim,
        'finish': tidemark._finish_claim,
        'renew': tidemark._renew_by_swap,
        'end_rows': tidemark._end_rows_by_merge,
        'holds_locks': false,
        'sends_scripts': false,
        'ledger_columns': {'_redo': 'text'},
        'ledger_rows': 1,
        'tick': '0.002',
    }) }}
{% endmacro %}


{% macro _commit_by_claim(ledger, writes) %}
    {% set records = writes | selectattr('kind', 'equalto', 'record') | map(attribute='row') | list %}
    {% set claim = dict(
        ledger.unmoved, batch=records[0].batch - 1, recorded_at=tidemark._later(records[0].recorded_at, -0.001)
    ) %}
    {% set is_open = tidemark._is_newest_in(ledger.relation, claim.batch) %}

    {% set steps = [] %}
    {% for write in writes if write.kind == 'remove' %}
        {% do steps.append((
            write.name, 'delete from ' ~ write.relation ~ ' where (' ~ write.condition ~ ') and ' ~ is_open
        )) %}
    {% endfor %}
    {% for name, appends in writes | selectattr('kind', 'equalto', 'append') | groupby('name') %}
        {% set relation = appends[0].relation %}
        {% set is_done = appends[0].is_done
            or 'exists (select 1 from ' ~ relation ~ ' where _tidemark_batch > ' ~ claim.batch ~ ')' %}
        {% do steps.append((name, tidemark._insert_once(
            relation,
            appends[0].names,
            appends | map(attribute='rows') | join('\nunion all\n'),
            is_open ~ ' and not ' ~ is_done
        ))) %}
    {% endfor %}
    {% for write in writes if write.kind == 'replace' %}
        {% do steps.append((write.name, tidemark._replace_once(write, is_open))) %}
    {% endfor %}
    {# The ledger comes last, so the checkpoint is never ahead of the rows, and no event leaves early. #}
    {% do steps.append((
        'ledger', tidemark._insert_once(ledger.relation, ledger.types, tidemark._values(ledger.types, records), is_open)
    )) %}

    {% if not tidemark._claim_and_run(ledger, claim, steps) %}
        {% do tidemark._fail(ledger.subject, 'another run has claimed batch ' ~ records[0].batch
            ~ ' first, so this one has written nothing of it. Run again.') %}
    {% endif %}
{% endmacro %}


{# `steps` are pairs of a name and a statement. Returns false, with nothing changed, if another writer came first. #}
{% macro _claim_and_run(ledger, claim, steps) %}
    {% set row = dict(claim, outcome='claimed', _redo=tojson(steps)) %}
    {% set is_next %}
        not exists (
            select 1 from {{ ledger.relation }}
            where batch >= {{ row.batch }} or (batch = {{ row.batch - 1 }} and outcome = 'claimed')
        )
    {% endset %}
    {% set insert = tidemark._insert_once(
        ledger.relation, ledger.types, tidemark._values(ledger.types, [row]), is_next
    ) %}
    {% set is_claimed = tidemark._execute(insert, 'Claim the batch.').rows_affected == 1 %}
    {% for name, statement in steps if is_claimed %}
        {% do tidemark._execute(statement, 'Write the ' ~ name ~ '.') %}
    {% endfor %}
    {% do tidemark._drop_work_tables(ledger.owner, sweep=is_claimed) %}
    {{ return(is_claimed) }}
{% endmacro %}


{# Runs the steps of an open claim, but for those named in `missing`, whose tables are gone. #}
{% macro _finish_claim(ledger, missing=[]) %}
    {% set newest = tidemark._row(
        'select batch, outcome, _redo from ' ~ ledger.relation ~ ' order by batch desc limit 1',
        'Look for an open claim.'
    ) %}
    {% if newest and newest.outcome == 'claimed' %}
        {% do log('tidemark: ' ~ ledger.subject ~ ': finishing a batch that another run has claimed.', info=true) %}
        {% for name, statement in fromjson(newest['_redo']) if name not in missing %}
            {% do tidemark._execute(statement, 'Write the ' ~ name ~ ' for that claim.') %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{% macro _is_newest_in(ledger, batch) %}
    {{ return('(select coalesce(max(batch), 0) from ' ~ ledger ~ ') = ' ~ batch) }}
{% endmacro %}


{# An insert that is checked against other writers, as only a MERGE is. `condition` may read the same table. #}
{% macro _insert_once(relation, names, rows, condition) -%}
    merge into {{ relation }} as stored
    using (
        select * from (
            {{ rows }}
        ) as added ({{ names | join(', ') }})
        where {{ condition }}
    ) as added on false
    when not matched then insert ({{ names | join(', ') }}) values (added.{{ names | join(', added.') }})
{%- endmacro %}


{# A row that is right already is left alone, so that a repeat writes nothing that could commit late. #}
{% macro _replace_once(write, condition) -%}
    {%- set names, key = write.names, tidemark._expressions(write.key) -%}
    {%- set states = '(select * from (' ~ write.rows ~ ') as given (' ~ names | join(', ') ~ ')) as state' -%}
    merge into {{ write.relation }} as stored
    using (
        {%- if write.is_from_journal %}
        select
            {%- for name in names %}
            {{ 'replaced' if name in key else 'state' }}.{{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from (select distinct {{ key | join(', ') }} from {{ write.replaced }}) as replaced
        left join {{ states }} on {{ tidemark._match(write.key, 'state', 'replaced') }}
        {%- else %}
        select * from {{ states }}
        {%- endif %}
        where {{ condition }}
    ) as state on {{ tidemark._match(write.key, 'stored', 'state') }}
    when matched and state._tidemark_batch is null then delete
    when matched and not {{ tidemark._same(write.telling, 'stored', 'state') }}
        then update set
        {%- for name in names if name not in key %}
            {{ name }} = state.{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    when not matched and state._tidemark_batch is not null
        then insert ({{ names | join(', ') }}) values (state.{{ names | join(', state.') }})
{%- endmacro %}


{# Filled under another name, so that no crash leaves it empty, and swapped in at once. #}
{% macro _renew_by_swap(ledger, table, fill, of) %}
    {% set renewed = tidemark._sql('work_table_name', ledger.owner, 'renewed') %}
    {% set newest = 'select coalesce(max(batch), 0) from ' ~ ledger.relation %}
    {% set before = tidemark._value(newest, 'Note the newest batch.') %}
    {% do tidemark._execute('drop table if exists ' ~ renewed, 'Make room.') %}
    {% do fill(of, renewed) %}
    {% do tidemark._swap_in(table, renewed) %}

    {# What another runner has committed meanwhile went into the old table. #}
    {% do tidemark._finish_claim(ledger) %}
    {% set is_current = tidemark._value(newest, 'See that no batch has come since.') == before %}
    {{ return(table if is_current else tidemark._renew_by_swap(ledger, table, fill, of)) }}
{% endmacro %}


{# dbt has been handed no rows. One statement inserts and ends them, unless another run has changed the snapshot. #}
{% macro _end_rows_by_merge(table, id, added, ended, is_unchanged) %}
    {% set merge %}
        merge into {{ table }} as stored
        using (
            select coalesce(added.{{ id }}, ended.{{ id }}) as _tidemark_id, added.*, ended.dbt_valid_to
            from ({{ added.rows }}) as added
            full outer join {{ ended }} as ended on added.{{ id }} = ended.{{ id }}
            where {{ is_unchanged }}
        ) as news on stored.{{ id }} = news._tidemark_id
        when matched then update set dbt_valid_to = news.dbt_valid_to
        when not matched then
            insert ({{ added.names | join(', ') }}, dbt_valid_to)
            values (news.{{ added.names | join(', news.') }}, news.dbt_valid_to)
    {% endset %}
    {{ return(tidemark._execute(merge).rows_affected or tidemark._value('select ' ~ is_unchanged)) }}
{% endmacro %}
