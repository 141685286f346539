{# The condition in a derived model's query, with the marker by which its pre-hook knows what to work out. #}
{% macro _is_in_changed_groups(stream, groups) %}
    {% if config.get('materialized') != 'incremental' or not tidemark._is_follower(model) %}
        {% do tidemark._fail('model ' ~ model.name, "in_changed_groups needs materialized='incremental', "
            ~ 'and must not stand inside `if is_incremental()`: it is true by itself on a first build.') %}
    {% endif %}

    {% set table = 'groups_' ~ local_md5(tojson([stream.schema, stream.identifier, groups]))[:8] %}
    {% set marker = tidemark._following_marker('groups', stream, {'groups': groups, 'table': table}) %}
    {% if not is_incremental() %}
        {{ return('(true ' ~ marker ~ ')') }}
    {% endif %}
    {{ return(
        '(' ~ tidemark._is_in_groups(tidemark._sql('work_table_name', this, table), groups.values())
        ~ ' ' ~ marker ~ ')'
    ) }}
{% endmacro %}


{#
    The pre-hook of a derived model. It finds the groups that changed since the model's progress and deletes them, so
    that a group which has become empty goes, and the model's query puts the others back.
#}
{% macro _clear_changed_groups() %}
    {% if not execute or tidemark._following() %}
        {{ return('') }}
    {% endif %}
    {% set is_locked = tidemark._lock(this) %}

    {# Held until the commit, so that the query reads each stream as of exactly one batch. #}
    {% set markers, streams = tidemark._markers('groups', model.compiled_code) | unique(attribute='table') | list, [] %}
    {% for marker in markers %}
        {% do streams.append(tidemark._followed_stream(marker, lock='shared')) %}
    {% endfor %}
    {% set goes_on = is_incremental() and tidemark._last_followed(this, streams) %}
    {% do tidemark._require_fitting_table(markers, streams) if is_incremental() and not goes_on %}

    {% for marker, stream in zip(markers, streams) %}
        {% set to = tidemark._state(stream).batch or 0 %}
        {% set progress = tidemark._progress(this, stream) if goes_on else none %}
        {% set after = progress.batch if progress and progress.is_current else none %}
        {% set is_sample = tidemark._reads_a_sample() %}
        {% do tidemark._following().update({
            stream.node.unique_id: {'stream': stream, 'to': after if is_sample else to},
        }) %}

        {% if is_incremental() %}
            {% set groups = tidemark._changed_groups(
                stream, marker.groups, to if is_sample else after, to, is_locked
            ) %}
            {% set table = tidemark._work_table(this, marker.table, groups) %}
            {% do tidemark._execute(
                'delete from ' ~ this ~ ' where ' ~ tidemark._is_in_groups(table, marker.groups.keys())
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# dbt would cast the model's rows to the types that its table has, and round them. #}
{% macro _require_fitting_table(markers, streams) %}
    {% if config.get('on_schema_change') == 'sync_all_columns' or config.get('contract').enforced %}
        {{ return(none) }}
    {% endif %}
    {# The query cannot be described without its tables of groups. #}
    {% for marker, stream in zip(markers, streams) %}
        {% do tidemark._work_table(this, marker.table, tidemark._changed_groups(stream, marker.groups, 0, 0, true)) %}
    {% endfor %}
    {% set returned, storable = tidemark._query_columns(model.compiled_code), tidemark._engine().storable %}
    {% set returned = storable(returned) if storable else returned %}
    {% set changes = tidemark._column_changes(tidemark._columns_of(this), returned) %}
    {% for column in changes.widened + changes.retyped if not tidemark._never_rounds(column.was, column) %}
        {% do tidemark._fail('model ' ~ model.name, tidemark._change_of_type(column) ~ ', so its table may not hold '
            ~ 'the new values. Run `dbt run --full-refresh --select ' ~ model.name ~ '`.') %}
    {% endfor %}
{% endmacro %}


{# The groups that each touched key was in, and is in now. With no batch to start `after`: all, stored or live. #}
{% macro _changed_groups(stream, groups, after, to, is_locked) -%}
    {%- set keys = tidemark._touched(stream, after, to) -%}
    {%- set now = 'select * from ' ~ stream.table ~ ' as stored' -%}
    {%- set in_stream -%}
        {%- for expression in groups.values() -%}
            {{ expression }} as _tidemark_group_{{ loop.index }}{{ ', ' if not loop.last }}
        {%- endfor -%}
    {%- endset -%}

    {%- if after is none %}
    select {{ in_stream }} from ({{ now }}) as state where not _tidemark_deleted
    union
    select {{ groups | join(', ') }} from {{ this }}
    {%- else %}
    select {{ in_stream }}
    from ({{ now }} where {{ tidemark._is_among(stream.key, keys, 'stored') }}) as state
    where not _tidemark_deleted
    union
    select {{ in_stream }}
    from ({{ tidemark._state_from_journal(stream, keys, up_to=after) }}) as state
    where not _tidemark_deleted
    {%- if not is_locked %}
    -- Without a lock, the last run may have seen any of the states in between.
    union
    select {{ in_stream }} from ({{ tidemark._entries_at(stream, keys) }}) as state
    where not _tidemark_deleted
    {%- endif %}
    {%- endif %}
{%- endmacro %}


{% macro _is_in_groups(table, expressions) -%}
    {%- set equal, same, nulls = [], [], [] -%}
    {%- for expression in expressions -%}
        {%- set group = '_tidemark_group_' ~ loop.index -%}
        {%- do equal.append(group ~ ' = (' ~ expression ~ ')') -%}
        {%- do same.append(tidemark._sql('null_safe_equal', group, expression)) -%}
        {%- do nulls.append(group ~ ' is null') -%}
    {%- endfor -%}
    {%- set has_group = 'exists (select 1 from ' ~ table ~ ' as _tidemark_groups where ' -%}

    {%- if tidemark._engine().hashes_null_safe_joins -%}
        {{ has_group }}{{ same | join(' and ') }})
    {%- else -%}
        {#- Only the few groups with a NULL are compared the slow way. -#}
        (
            {{ has_group }}{{ equal | join(' and ') }})
            or {{ has_group }}({{ nulls | join(' or ') }}) and {{ same | join(' and ') }})
        )
    {%- endif -%}
{%- endmacro %}
