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
    {% do tidemark._finish_claim(ledger) if exists %}
    {% do tidemark._drop_work_tables(ledger.owner) if ledger %}
    {{ return(tidemark._value('select coalesce(max(batch), 0) from ' ~ ledger.relation) if exists else 0) }}
{% endmacro %}


{# Where to write the new rows of the landing's `role`: 'table', 'rejects', 'loads' or 'tokens'. #}
{% macro _load_target(landing, role) %}
    {% if tidemark._engine().commit.holds_locks %}
        {{ return(landing[role]) }}
    {% endif %}
    {% set drafted = tidemark._sql('work_table_name', landing.table, role) %}
    {% do tidemark._execute('create table if not exists ' ~ drafted ~ ' (like ' ~ landing[role] ~ ')') %}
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


{% macro _flush_load(into, begun) %}
    {% set ledger = tidemark._load_ledger(into) %}
    {% set is_open = ledger and tidemark._is_newest_in(ledger.relation, begun + 1) %}
    {% set steps = ledger and tidemark._load_steps(ledger.owner, is_open) %}
    {% if not steps %}
        {{ return(none) }}
    {% endif %}

    {% set closed = tidemark._values(ledger.types, [{'batch': begun + 2, 'outcome': 'closed'}]) %}
    {% do steps.append(('claims', tidemark._insert_once(ledger.relation, ledger.types, closed, is_open))) %}
    {% do tidemark._create_table(ledger.relation, ledger.types) if not tidemark._columns_of(ledger.relation) %}
    {% if not tidemark._claim_and_run(ledger, {'batch': begun + 1}, steps) %}
        {% do tidemark._fail(into, 'another load has come first, so this one has written nothing. Run again.') %}
    {% endif %}
{% endmacro %}


{# The manifest follows the rows, and the token both. #}
{% macro _load_steps(table, is_open) %}
    {% set drafts = {} %}
    {% for role in ['table', 'rejects', 'loads', 'tokens'] %}
        {% do drafts.update({role: tidemark._sql('work_table_name', table, role)}) %}
    {% endfor %}
    {% set found = tidemark._catalog(drafts.values() | list) %}

    {% set is_correction = tidemark._find_column(found.get(drafts.loads.identifier, []), '_corrected_at')
        and tidemark._value('select count(_corrected_at) from ' ~ drafts.loads) %}
    {% set steps = tidemark._steps_of_correction(table, drafts.loads, is_open) if is_correction else [] %}
    {% for role, draft in drafts.items() if draft.identifier in found %}
        {% set stored = table if role == 'table' else tidemark._beside(table, '__' ~ role) %}
        {% set names = tidemark._expressions(found[draft.identifier]) %}
        {% set is_new -%}
            not exists (
                select 1 from {{ stored }} where _tidemark_load = (select max(_tidemark_load) from {{ draft }})
            )
        {%- endset %}
        {% do steps.append((role, tidemark._merge_token(stored, draft, names, is_open) if role == 'tokens'
            else tidemark._insert_once(stored, names, 'select * from ' ~ draft, is_open ~ ' and ' ~ is_new))) %}
    {% endfor %}
    {{ return(steps) }}
{% endmacro %}


{# Deletes the wrong reading. Its manifest row goes last, so that a repeat after that deletes nothing. #}
{% macro _steps_of_correction(table, draft, is_open) %}
    {% set loads, steps = tidemark._beside(table, '__loads'), [] %}
    {% set is_wrong -%}
        _tidemark_load in (
            select listed._tidemark_load
            from {{ loads }} as listed
            inner join {{ draft }} as draft on listed._tidemark_load = draft._tidemark_load
            where listed._corrected_at is distinct from draft._corrected_at and {{ is_open }}
        )
    {%- endset %}
    {% for role, stored in {'table': table, 'rejects': tidemark._beside(table, '__rejects'), 'loads': loads}.items() %}
        {% do steps.append(('wrong ' ~ role, 'delete from ' ~ stored ~ ' where ' ~ is_wrong)) %}
    {% endfor %}
    {{ return(steps) }}
{% endmacro %}


{% macro _merge_token(tokens, draft, names, is_open) -%}
    merge into {{ tokens }} as stored
    using (select * from {{ draft }} where {{ is_open }}) as moved on stored.tenant = moved.tenant
    when matched and stored.revision < moved.revision
        then update set {% for name in names %}{{ name }} = moved.{{ name }}{{ ', ' if not loop.last }}{% endfor %}
    when not matched then insert ({{ names | join(', ') }}) values (moved.{{ names | join(', moved.') }})
{%- endmacro %}
