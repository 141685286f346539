{#
    A step carries the rows of a `draft` over to a `relation`. By its `kind`, which is that of a write:
      remove     deletes the rows whose digest of the columns `by` is in the draft
      append     inserts the draft's columns `names`. That is done if the relation has the draft's highest value of the
                 column `by`; without one, if it has rows of this batch
      replace    gives each key `by` the draft's row, or none if that has no batch. See `telling` in store/writes.sql
#}

{# Drafts the writes, and returns their steps in the order in which they are to run. #}
{% macro _drafted_steps(ledger, writes) %}
    {% set wanted = [] %}
    {% for write in writes if write.kind == 'remove' %}
        {% if ledger.find_table(ledger.stream, tidemark._path_of(write.relation)) %}
            {% do wanted.append(tidemark._removal_to_draft(write)) %}
        {% else %}
            {# No claim may name a table that streams share. If the run dies, its repeat removes the rest. #}
            {% do tidemark._execute('delete from ' ~ write.relation ~ ' where ' ~ write.condition, write.why) %}
        {% endif %}
    {% endfor %}
    {% for name, appends in writes | selectattr('kind', 'equalto', 'append') | groupby('name') %}
        {% do wanted.append(dict(appends[0], rows=appends | map(attribute='rows') | join('\nunion all\n'))) %}
    {% endfor %}
    {% for write in writes if write.kind == 'replace' %}
        {% do wanted.append(dict(write, by=write.key, rows=tidemark._states_to_draft(write))) %}
    {% endfor %}

    {% set steps = [] %}
    {% for write in wanted %}
        {% set draft = tidemark._draft(ledger, loop.index) %}
        {% set rows = 'select * from (\n' ~ write.rows | trim ~ '\n) as drafted (' ~ write.names | join(', ') ~ ')' %}
        {% do tidemark._execute(tidemark._sql('work_table', draft, rows), 'Draft the ' ~ write.name ~ '.') %}
        {% do steps.append({
            'kind': write.kind, 'relation': write.relation, 'draft': draft, 'names': write.names,
            'by': write.get('by', []), 'telling': write.get('telling', []),
        }) %}
    {% endfor %}
    {{ return(steps) }}
{% endmacro %}


{% macro _draft(ledger, number, run=none) %}
    {{ return(tidemark._lasting_work_table(ledger.owner, 'draft_' ~ number, run)) }}
{% endmacro %}


{# Rows that agree in each column that the condition names go together, whatever becomes of their other columns. #}
{% macro _removal_to_draft(write) %}
    {% set words, by = modules.re.findall('\\w+', write.condition), [] %}
    {% for column in tidemark._columns_of(write.relation) if column.name in words or column.sql in write.condition %}
        {% do by.append(column) %}
    {% endfor %}
    {{ return(dict(write, by=by, names=['_tidemark_digest'], rows='select distinct ' ~ tidemark._digest_of_row(by)
        ~ ' from ' ~ write.relation ~ ' where ' ~ write.condition)) }}
{% endmacro %}


{% macro _digest_of_row(columns) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% do parts.append('coalesce(' ~ tidemark._sql('md5', tidemark._as_text(column)) ~ ", '-')") %}
    {% endfor %}
    {{ return(tidemark._sql('md5', tidemark._concatenated(parts))) }}
{% endmacro %}


{# A row for each key that is replaced. One that is left without a state has only its key. #}
{% macro _states_to_draft(write) -%}
    {%- if write.is_whole -%}
        {{ return(write.rows) }}
    {%- endif -%}
    {%- set key = tidemark._expressions(write.key) -%}
    select
        {%- for name in write.names %}
        {{ 'replaced' if name in key else 'state' }}.{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (select distinct {{ key | join(', ') }} from {{ write.replaced }}) as replaced
    left join ({{ write.rows }}) as state ({{ write.names | join(', ') }})
        on {{ tidemark._match(write.key, 'state', 'replaced') }}
{%- endmacro %}


{% macro _step_statement(ledger, claim, step) %}
    {% set is_open = tidemark._is_newest_in(ledger.relation, claim.batch) %}
    {% if step.kind == 'remove' %}
        {{ return('delete from ' ~ step.relation ~ ' where ' ~ tidemark._digest_of_row(step.by)
            ~ ' in (select _tidemark_digest from ' ~ step.draft ~ ') and ' ~ is_open) }}
    {% elif step.kind == 'replace' %}
        {{ return(tidemark._replace_once(step, is_open)) }}
    {% endif %}
    {% set by = step.by[0].sql if step.by else none %}
    {% set is_written = by ~ ' = (select max(' ~ by ~ ') from ' ~ step.draft ~ ')' if by
        else '_tidemark_batch > ' ~ claim.batch %}
    {{ return(tidemark._insert_once(
        step.relation, step.names, 'select * from ' ~ step.draft,
        is_open ~ ' and not exists (select 1 from ' ~ step.relation ~ ' where ' ~ is_written ~ ')',
        rival='stored.' ~ (by ~ ' = added.' ~ by if by else is_written)
    )) }}
{% endmacro %}


{#
    An insert that is checked against other writers, as only a MERGE is. `condition` may read the same table. `rival`
    holds for a row `stored` that another writer of these rows, `added`, would put there.
#}
{% macro _insert_once(relation, names, rows, condition, rival) -%}
    merge into {{ relation }} as stored
    using (
        select * from (
            {{ rows }}
        ) as added ({{ names | join(', ') }})
        where {{ condition }}
    ) as added {{ tidemark._sql('insert_check', rival) }}
    when not matched then insert ({{ names | join(', ') }}) values (added.{{ names | join(', added.') }})
{%- endmacro %}


{# A row that is right already is left alone, so that a repeat writes nothing that could commit late. #}
{% macro _replace_once(step, condition) -%}
    {%- set names, key = step.names, tidemark._expressions(step.by) -%}
    merge into {{ step.relation }} as stored
    using (select * from {{ step.draft }} where {{ condition }}) as state
        on {{ tidemark._match(step.by, 'stored', 'state') }}
    when matched and state._tidemark_batch is null then delete
    when matched and not {{ tidemark._same(step.telling, 'stored', 'state') }}
        then update set
        {%- for name in names if name not in key %}
            {{ name }} = state.{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    when not matched and state._tidemark_batch is not null
        then insert ({{ names | join(', ') }}) values (state.{{ names | join(', state.') }})
{%- endmacro %}
