{#
    How the rows, manifest and token of a load commit together. The harness begins and flushes each load. Where a lock
    is held, they are simply written. Elsewhere they go to work tables, and commit by a claim in a ledger of their own.
#}

{% macro _load_ledger(into) %}
    {% set table = tidemark._land_table(into) %}
    {{ return(none if tidemark._engine().commit.holds_locks else {
        'relation': tidemark._beside(table, '__claims', prefix='_'),
        'types': {'batch': 'integer', 'outcome': 'text', '_redo': 'text'},
        'subject': into,
        'owner': table,
    }) }}
{% endmacro %}


{# Returns the newest batch of the claims. If another follows it, what this load has read is out of date. #}
{% macro _begin_load(into) %}
    {% set ledger = tidemark._load_ledger(into) %}
    {% set exists = ledger and tidemark._columns_of(ledger.relation) %}
    {% do tidemark._finish_load(ledger) if exists %}
    {% do tidemark._drop_work_tables(ledger.owner) if ledger %}
    {{ return(tidemark._value('select coalesce(max(batch), 0) from ' ~ ledger.relation) if exists else 0) }}
{% endmacro %}


{# Where to write the new rows of the landing's `role`: 'table', 'rejects', 'loads' or 'tokens'. #}
{% macro _load_target(landing, role) %}
    {% if tidemark._engine().commit.holds_locks %}
        {{ return(landing[role]) }}
    {% endif %}
    {% set drafted = tidemark._lasting_work_table(landing.table, role) %}
    {% do tidemark._execute(
        'create table if not exists ' ~ drafted ~ ' as select * from ' ~ landing[role] ~ ' where false'
    ) %}
    {{ return(drafted) }}
{% endmacro %}


{# Makes room for a correction. One that commits by a claim does so in steps of that. #}
{% macro _delete_load(landing, load) %}
    {% for role in ['table', 'rejects', 'loads'] if tidemark._engine().commit.holds_locks %}
        {% do tidemark._execute('delete from ' ~ landing[role] ~ ' where _tidemark_load = ' ~ load) %}
    {% endfor %}
{% endmacro %}


{# The landed rows, with those of the load that is being written to `target`. #}
{% macro _with_open_load(landing, target) %}
    {% set both = '(select * from ' ~ landing.table ~ ' union all select * from ' ~ target ~ ')' %}
    {{ return(target if target.identifier == landing.table.identifier else both) }}
{% endmacro %}


{# The claim says only which run has drafted rows for which roles. #}
{% macro _flush_load(into, begun) %}
    {% set ledger = tidemark._load_ledger(into) %}
    {% set drafts = ledger and tidemark._load_drafts(ledger.owner, tidemark._run_stamp()) %}
    {% if not drafts %}
        {{ return(none) }}
    {% endif %}

    {% set facts = {'run': tidemark._run_stamp(), 'roles': drafts | list} %}
    {% set statements = tidemark._load_statements(ledger, begun + 1, drafts) %}
    {% do tidemark._create_table(ledger.relation, ledger.types) if not tidemark._columns_of(ledger.relation) %}
    {% if not tidemark._stake_claim(ledger, {'batch': begun + 1}, facts) %}
        {% do tidemark._fail(into, 'another load has come first, so this one has written nothing. Run again.') %}
    {% endif %}
    {% for statement in statements %}
        {% do tidemark._execute(statement) %}
    {% endfor %}
    {% do tidemark._drop_work_tables(ledger.owner, sweep=true) %}
{% endmacro %}


{% macro _finish_load(ledger) %}
    {% set claim = tidemark._newest_claim(ledger) %}
    {% if not claim %}
        {{ return(none) }}
    {% endif %}
    {# Releases 0.1 and 0.2 stored pairs of a role and a statement. The name of a draft in those tells the run. #}
    {% set named = modules.re.search('__work_(' ~ tidemark._run_stamp_pattern() ~ ')_', claim.text) %}
    {% set run = claim.run or (named and named.group(1)) %}
    {% set roles = tidemark._items_of(claim.facts.roles)
        or modules.re.findall('\\["(table|rejects|loads|tokens)", ', claim.text) %}
    {% set drafts = tidemark._load_drafts(ledger.owner, run) if run else {} %}

    {% if drafts and drafts | list == roles %}
        {% do log('tidemark: ' ~ ledger.subject ~ ': finishing a load that another run has claimed.', info=true) %}
        {% for statement in tidemark._load_statements(ledger, claim.batch, drafts) %}
            {% do tidemark._execute(statement) %}
        {% endfor %}
    {% elif tidemark._newest_claim(ledger) == claim %}
        {% do tidemark._fail(ledger.subject, 'the newest row of ' ~ ledger.relation ~ ' claims a load whose work '
            ~ 'tables are missing. Nothing was changed. Delete that row, and any rows of ' ~ ledger.owner ~ ' and its '
            ~ 'rejects whose _tidemark_load is not in the manifest. Then land or pull again.') %}
    {% endif %}
{% endmacro %}


{# By role, the `relation` and column `names` of each work table in which a run has drafted rows. #}
{% macro _load_drafts(table, run) %}
    {% set relations, drafts = {}, {} %}
    {% for role in ['table', 'rejects', 'loads', 'tokens'] %}
        {% do relations.update({role: tidemark._lasting_work_table(table, role, run)}) %}
    {% endfor %}
    {% set found = tidemark._catalog(relations.values() | list) %}
    {% for role, draft in relations.items() if draft.identifier in found %}
        {% do drafts.update({role: {'relation': draft, 'names': tidemark._expressions(found[draft.identifier])}}) %}
    {% endfor %}
    {{ return(drafts) }}
{% endmacro %}


{# The manifest follows the rows, and the token both. The last statement closes the claim in `batch`. #}
{% macro _load_statements(ledger, batch, drafts) %}
    {% set table, is_open = ledger.owner, tidemark._is_newest_in(ledger.relation, batch) %}
    {% set is_correction = drafts.loads and tidemark._quote('_corrected_at') in drafts.loads.names
        and tidemark._value('select count(_corrected_at) from ' ~ drafts.loads.relation) %}
    {% set statements = tidemark._undoing_of_load(table, drafts.loads.relation, is_open) if is_correction else [] %}
    {% for role, draft in drafts.items() %}
        {% set stored = table if role == 'table' else tidemark._beside(table, '__' ~ role) %}
        {% do statements.append(tidemark._merge_token(stored, draft.relation, draft.names, is_open) if role == 'tokens'
            else tidemark._step_statement(ledger, {'batch': batch}, {
                'kind': 'append', 'relation': stored, 'draft': draft.relation, 'names': draft.names,
                'by': [tidemark._column('_tidemark_load', 'integer')],
            })) %}
    {% endfor %}
    {% set closed = tidemark._values(ledger.types, [{'batch': batch + 1, 'outcome': 'closed'}]) %}
    {% set closing = tidemark._insert_once(ledger.relation, ledger.types, closed, is_open, 'stored.batch > ' ~ batch) %}
    {{ return(statements + [closing]) }}
{% endmacro %}


{# Deletes the wrong reading. Its manifest row goes last, so that a repeat after that deletes nothing. #}
{% macro _undoing_of_load(table, draft, is_open) %}
    {% set loads, statements = tidemark._beside(table, '__loads'), [] %}
    {% set is_wrong -%}
        _tidemark_load in (
            select listed._tidemark_load
            from {{ loads }} as listed
            inner join {{ draft }} as draft on listed._tidemark_load = draft._tidemark_load
            where listed._corrected_at is distinct from draft._corrected_at and {{ is_open }}
        )
    {%- endset %}
    {% for stored in [table, tidemark._beside(table, '__rejects'), loads] %}
        {% do statements.append('delete from ' ~ stored ~ ' where ' ~ is_wrong) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{% macro _merge_token(tokens, draft, names, is_open) -%}
    merge into {{ tokens }} as stored
    using (select * from {{ draft }} where {{ is_open }}) as moved on stored.tenant = moved.tenant
    when matched and stored.revision < moved.revision
        then update set {% for name in names %}{{ name }} = moved.{{ name }}{{ ', ' if not loop.last }}{% endfor %}
    when not matched then insert ({{ names | join(', ') }}) values (moved.{{ names | join(', moved.') }})
{%- endmacro %}
