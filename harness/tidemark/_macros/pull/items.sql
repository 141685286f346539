{#
    Finishes the load of a round, in the transaction that stored it: every row becomes a whole item, and after a full
    enumeration each item that has vanished gets a removal. Returns how many vanished.
#}
{% macro _pull_finish_items(into, tenant, load, is_enumeration) %}
    {% set pull = tidemark._pull_target(into, tenant) %}
    {% set of_tenant = '_tidemark_tenant = ' ~ tidemark._literal(tenant) %}
    {% do tidemark._index(pull.table, '_tidemark_id') if load == 1 %}
    {% set open_rows = tidemark._load_target(pull, 'table') %}
    {% do pull.update({'open_rows': open_rows, 'all_rows': tidemark._with_open_load(pull, open_rows)}) %}
    {% do tidemark._pull_complete_items(pull, of_tenant, load, is_enumeration) %}
    {{ return(tidemark._pull_remove_vanished(pull, of_tenant, load) if is_enumeration and load > 1 else 0) }}
{% endmacro %}


{% macro _pull_complete_items(pull, of_tenant, load, is_enumeration) %}
    {# An enumeration starts afresh, so only an item that it repeats has anything to inherit. #}
    {% set incomplete %}
        select _tidemark_id
        from {{ pull.open_rows }}
        where _tidemark_load = {{ load }}
        group by _tidemark_id
        having count(_tidemark_sent) > 0 {{- ' and count(*) > 1' if is_enumeration }}
    {% endset %}
    {% set ids = tidemark._work_table(pull.table, 'incomplete', incomplete) %}
    {% set properties, assignments, change_lists = [], [], tidemark._pull_change_lists(pull) %}
    {% for column in pull.columns
        if column.kind == 'text' and not column.name.startswith('_tidemark_') and column.name not in change_lists %}
        {% do properties.append(column) %}
        {% do assignments.append(column.sql ~ ' = source.' ~ column.sql) %}
    {% endfor %}

    {% if properties and tidemark._value('select count(*) from ' ~ ids) %}
        {% set states %}
            select * from {{ pull.all_rows }}
            where
                {{ of_tenant }} and _tidemark_id in (select _tidemark_id from {{ ids }})
                {{- ' and _tidemark_load = ' ~ load if is_enumeration }}
        {% endset %}
        {% do tidemark._execute(tidemark._sql(
            'update_from',
            pull.open_rows,
            tidemark._work_table(pull.table, 'completed', tidemark._pull_whole_items(states, properties, load)),
            assignments | join(', '),
            'target._tidemark_load = ' ~ load ~ ' and target._tidemark_line = source._tidemark_line'
        )) %}
    {% endif %}
{% endmacro %}


{# The columns, such as members_delta, that some load has named as a list of changes. They hold no state. #}
{% macro _pull_change_lists(pull) %}
    {% set query %}
        select details from {{ pull.loads }} where details like '%"change_lists"%'
        union distinct
        select details from {{ tidemark._load_target(pull, 'loads') }} where details like '%"change_lists"%'
    {% endset %}
    {% set names = [] %}
    {% for load in tidemark._rows(query) %}
        {% do names.extend(fromjson(load.details).change_lists) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#
    The partial rows of `load`, each property with the value last sent for it, even if that was null. A removal is a
    whole row of NULLs, so nothing is inherited across one.
#}
{% macro _pull_whole_items(states, properties, load) -%}
    with ranked as (
        select
            states.*,
            row_number() over (
                partition by _tidemark_id, _tidemark_load = {{ load }} order by _tidemark_load desc, _tidemark_line desc
            ) as _tidemark_age,
            -- Rows of earlier loads have been made whole.
            _tidemark_load < {{ load }} or _tidemark_sent is null as _tidemark_is_whole,
            case when _tidemark_load = {{ load }} then _tidemark_line else 0 end as _tidemark_nth
        from ({{ states }}) as states
    ),

    -- PostgreSQL has no `ignore nulls`. With its row's number in front, the latest value is the greatest.
    latest as (
        select
            {%- for column in properties %}
            max(case
                when
                    _tidemark_is_whole
                    or {{ tidemark._sql('contains', '_tidemark_sent', tidemark._literal(column.sql)) }}
                    then lpad({{ tidemark._cast('_tidemark_nth', 'text') }}, 12, '0')
                    || coalesce('v' || {{ column.sql }}, 'n')
            end) over (partition by _tidemark_id order by _tidemark_nth) as {{ column.sql }},
            {%- endfor %}
            _tidemark_line,
            _tidemark_is_whole
        from ranked
        where _tidemark_load = {{ load }} or _tidemark_age = 1
    )

    select
        {%- for column in properties %}
        case when substr({{ column.sql }}, 13, 1) = 'v' then substr({{ column.sql }}, 14) end as {{ column.sql }},
        {%- endfor %}
        _tidemark_line
    from latest
    where not _tidemark_is_whole
{%- endmacro %}


{% macro _pull_remove_vanished(pull, of_tenant, load) %}
    {% set query %}
        select _tidemark_id
        from (
            select
                _tidemark_id,
                _tidemark_load,
                _tidemark_removed,
                row_number() over (partition by _tidemark_id order by _tidemark_load desc, _tidemark_line desc) as age
            from {{ pull.all_rows }}
            where {{ of_tenant }} and _tidemark_id is not null
        ) as states
        where age = 1 and _tidemark_load < {{ load }} and not _tidemark_removed
    {% endset %}
    {% set vanished = tidemark._work_table(pull.table, 'vanished', query) %}
    {% set rows = tidemark._value('select count(*) from ' ~ vanished) %}

    {% set loads = tidemark._load_target(pull, 'loads') %}
    {% set removals %}
        select
            loads.tenant,
            vanished._tidemark_id,
            true,
            '[]',
            loads._tidemark_load,
            loads.landed_rows + row_number() over (order by vanished._tidemark_id)
        from {{ vanished }} as vanished
        inner join {{ loads }} as loads on loads._tidemark_load = {{ load }}
    {% endset %}
    {% set recount %}
        update {{ loads }}
        set landed_rows = landed_rows + {{ rows }}, expected_rows = expected_rows + {{ rows }}
        where _tidemark_load = {{ load }}
    {% endset %}
    {% set names = [
        '_tidemark_tenant', '_tidemark_id', '_tidemark_removed', '_tidemark_sent', '_tidemark_load', '_tidemark_line',
    ] %}
    {% for statement in [tidemark._insert(pull.open_rows, names, removals), recount] if rows %}
        {% do tidemark._execute(statement) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
