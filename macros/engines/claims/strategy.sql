{#
    The commit strategy for an engine on which each statement commits alone. transactions.sql lists its entries.

    1. The writer puts the rows of each write into a work table, its draft, having read the ledger up to some row.
    2. It appends a `claimed` row right after that one. Of two writers only one can, and this is the commit.
    3. It carries each draft over to its table. Last it appends to the ledger, which closes the claim.

    Each statement does nothing once its work is done or the claim is closed, and the engine must fail one of two
    merges into a table that run at once. So whoever finds a claim open can finish it, whether its writer is dead or
    only slow. record.sql describes what a claim says.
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
    {% set rows = writes | selectattr('kind', 'equalto', 'record') | map(attribute='row') | list %}
    {% set claim = {'batch': rows[0].batch - 1, 'steps': tidemark._drafted_steps(ledger, writes), 'rows': rows} %}
    {% set row = dict(ledger.unmoved, batch=claim.batch, recorded_at=tidemark._later(rows[0].recorded_at, -0.001)) %}

    {% set facts = tidemark._claim_facts(ledger, claim) %}
    {% if not tidemark._stake_claim(ledger, row, facts, follows_open_claim=rows[0].outcome == 'undone') %}
        {% do tidemark._fail(ledger.subject, 'another run has claimed batch ' ~ rows[0].batch
            ~ ' first, so this one has written nothing of it. Run again.') %}
    {% endif %}
    {% for step in claim.steps %}
        {% do tidemark._execute(tidemark._step_statement(ledger, claim, step), 'Write to ' ~ step.relation ~ '.') %}
    {% endfor %}
    {% do tidemark._close_claim(ledger, claim) %}
    {% do tidemark._drop_work_tables(ledger.owner, sweep=true) %}
{% endmacro %}


{# Returns false, with the run's work tables dropped, if another writer came first. #}
{% macro _stake_claim(ledger, row, facts, follows_open_claim=false) %}
    {% set is_next %}
        not exists (
            select 1 from {{ ledger.relation }}
            where batch >= {{ row.batch }}
            {%- if not follows_open_claim %} or (batch = {{ row.batch - 1 }} and outcome = 'claimed'){% endif %}
        )
    {% endset %}
    {% set values = tidemark._values(ledger.types, [dict(row, outcome='claimed', _redo=tojson(facts))]) %}
    {% set insert = tidemark._insert_once(
        ledger.relation, ledger.types, values, is_next, rival='stored.batch >= ' ~ row.batch
    ) %}
    {# Not every adapter counts the rows of a merge. #}
    {% set is_claimed = tidemark._execute(insert, 'Claim the batch.').rows_affected == 1 or tidemark._value(
        'select count(*) from ' ~ ledger.relation ~ ' where batch = ' ~ row.batch
            ~ ' and _redo = ' ~ tidemark._literal(tojson(facts)),
        'See whose claim it is.'
    ) == 1 %}
    {% do tidemark._drop_work_tables(ledger.owner) if not is_claimed %}
    {{ return(is_claimed) }}
{% endmacro %}


{# The ledger comes last, so the checkpoint is never ahead of the rows, and no event leaves early. #}
{% macro _close_claim(ledger, claim) %}
    {% set insert = tidemark._insert_once(
        ledger.relation, ledger.types, tidemark._values(ledger.types, claim.rows),
        tidemark._is_newest_in(ledger.relation, claim.batch), rival='stored.batch > ' ~ claim.batch
    ) %}
    {% if not tidemark._execute(insert, 'Record the batch, which closes the claim.').rows_affected and tidemark._value(
        'select count(*) from ' ~ ledger.relation ~ " where outcome = 'claimed' and batch = " ~ (claim.batch + 1),
        'See whether another run has finished it or undone it.'
    ) %}
        {% do tidemark._fail(ledger.subject, 'another run has undone batch ' ~ (claim.batch + 1) ~ '. Run again.') %}
    {% endif %}
{% endmacro %}


{#
    Returns true, having done nothing, for a claim that is to be undone instead. A step may fail each time it is run, so
    a reset runs none that it can do without. Nor does a rebuild change the table that it is about to replace.
#}
{% macro _finish_claim(ledger, before=none) %}
    {% set claim = tidemark._open_claim(ledger) %}
    {% if not claim %}
        {{ return(false) }}
    {% endif %}
    {% for table in ledger.appended_to if before == 'rebuild' and tidemark._columns_of(table) %}
        {% do tidemark._execute(tidemark._sql('repartition', table), 'Partition it as the model now says.') %}
    {% endfor %}

    {% if before == 'reset' and (claim.flaw or not claim.removes_rows)
        or before == 'rebuild' and claim.flaw and not claim.removes_rows %}
        {{ return(true) }}
    {% endif %}
    {% do tidemark._refuse_claim(ledger, claim) if claim.flaw %}
    {% do tidemark._take_over_claim(ledger, claim, leaves_table=before == 'rebuild') %}
    {{ return(false) }}
{% endmacro %}


{# With `leaves_table`, it stops where the claim would change the stream's own table, which is its last step. #}
{% macro _take_over_claim(ledger, claim, leaves_table=false) %}
    {% do log('tidemark: ' ~ ledger.subject ~ ': finishing a batch that another run has claimed.', info=true) %}
    {% for step in claim.steps %}
        {% if leaves_table and step.kind == 'replace' and tidemark._is_same_relation(step.relation, ledger.owner) %}
            {{ return(none) }}
        {% endif %}
        {# Jinja cannot catch an error, only put another in its place. The writer has shown the engine's own. #}
        {% do try_or_compiler_error(
            'tidemark: ' ~ ledger.subject ~ ': batch ' ~ (claim.batch + 1) ~ ' is claimed, but writing it to '
                ~ step.relation ~ " failed. The engine's error is in dbt's log. If this happens each time, fix that "
                ~ "cause, such as more than 100 open partitions under the model's `properties`. Then run "
                ~ tidemark._ways_past_claim(ledger) ~ '.',
            tidemark._execute, tidemark._step_statement(ledger, claim, step), 'Write to ' ~ step.relation ~ ' for it.'
        ) %}
    {% endfor %}
    {% do tidemark._close_claim(ledger, claim) %}
{% endmacro %}


{% macro _refuse_claim(ledger, claim) %}
    {% do tidemark._fail(ledger.subject, 'the newest row of ' ~ ledger.relation ~ ' is a claim that cannot be '
        ~ 'finished: ' ~ claim.flaw ~ '. Nothing was changed. ' ~ (
            'It may have removed rows, so only `tidemark reset ' ~ ledger.stream.name ~ '` can undo it. After that, '
                ~ 'repeat the erasure if it was one.' if claim.removes_rows
            else 'To undo it and read those rows again, wait until no other run is at work, and run '
                ~ tidemark._ways_past_claim(ledger) ~ '.'
        )) %}
{% endmacro %}


{% macro _ways_past_claim(ledger) %}
    {{ return('the model with --full-refresh, or start over with `tidemark reset ' ~ ledger.stream.name ~ '`') }}
{% endmacro %}


{# Filled under another name, so that no crash leaves it empty, and swapped in at once. #}
{% macro _renew_by_swap(ledger, table, fill, of) %}
    {% set renewed = tidemark._sql('work_table_name', ledger.owner, 'renewed') %}
    {% set newest = 'select coalesce(max(batch), 0) from ' ~ ledger.relation %}
    {% set before, claim = tidemark._value(newest, 'Note the newest batch.'), tidemark._open_claim(ledger) %}
    {% if claim %}
        {% do tidemark._refuse_claim(ledger, claim) if claim.flaw %}
        {% do tidemark._take_over_claim(ledger, claim, leaves_table=true) %}
    {% endif %}
    {% do tidemark._execute(tidemark._sql('drop_table', renewed), 'Make room.') %}
    {% do fill(of, renewed) %}
    {% do tidemark._execute(tidemark._sql('drop_table', table), 'dbt might leave its files behind.') %}
    {% do tidemark._swap_in(table, renewed) %}

    {# That claim's rows came with the journal. What another runner has committed since went into the old table. #}
    {% do tidemark._close_claim(ledger, claim) if claim %}
    {% do tidemark._finish_claim(ledger) %}
    {% set expected = claim.rows[-1].batch if claim else before %}
    {% set is_current = tidemark._value(newest, 'See that no batch has come since.') == expected %}
    {{ return(table if is_current else tidemark._renew_by_swap(ledger, table, fill, of)) }}
{% endmacro %}


{# dbt has been handed no rows. One statement inserts and ends them, unless another run has changed the snapshot. #}
{% macro _end_rows_by_merge(table, id, added, ended, is_unchanged) %}
    {% set news %}
        select coalesce(added.{{ id }}, ended.{{ id }}) as _tidemark_id, added.*, ended.dbt_valid_to
        from ({{ added.rows }}) as added
        full outer join {{ ended }} as ended on added.{{ id }} = ended.{{ id }}
    {% endset %}
    {% set merge %}
        merge into {{ table }} as stored
        using ({{ news }} where {{ is_unchanged }}) as news on stored.{{ id }} = news._tidemark_id
        when matched then update set dbt_valid_to = news.dbt_valid_to
        when not matched then
            insert ({{ added.names | join(', ') }}, dbt_valid_to)
            values (news.{{ added.names | join(', news.') }}, news.dbt_valid_to)
    {% endset %}
    {% set count = tidemark._execute(merge).rows_affected %}

    {# Where rows are not counted, it is enough that the snapshot has come as far as these rows would take it. #}
    {% set newest = '(select max(coalesce(dbt_valid_to, dbt_valid_from)) from ' %}
    {% set has_arrived = ' or ' ~ newest ~ table ~ ') = ' ~ newest ~ '(' ~ news ~ ') as news)' if count is none %}
    {{ return(count or tidemark._value('select ' ~ is_unchanged ~ has_arrived)) }}
{% endmacro %}
