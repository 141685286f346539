{# The condition in a derived model's query, with the marker by which its pre-hook knows what to work out. #}
{% macro _is_in_changed_groups(stream, groups) %}
    {% if config.get('incremental_strategy') == 'microbatch' %}
        {% set problem = "incremental_strategy='microbatch' would replace a whole period with only the groups that "
            ~ 'in_changed_groups selects. Remove one of the two.' %}
        {# dbt does not print the error of a microbatch. #}
        {% do tidemark._warn('model ' ~ model.name, problem) %}
        {% do tidemark._fail('model ' ~ model.name, problem) %}
    {% elif config.get('materialized') != 'incremental' or not tidemark._is_follower(model) %}
        {% do tidemark._fail('model ' ~ model.name, "in_changed_groups needs materialized='incremental', "
            ~ 'and must not stand inside `if is_incremental()`: it is true by itself on a first build.') %}
    {% endif %}

    {% do tidemark._begin() if tidemark._is_being_built() %}
    {% set table = 'groups_' ~ local_md5(tidemark._json([stream.schema, stream.identifier, groups]))[:8] %}
    {% set marker = tidemark._following_marker('groups', stream, {'groups': groups, 'table': table}) %}
    {% if not is_incremental() %}
        {{ return('(true ' ~ marker ~ ')') }}
    {% endif %}
    {# In the order in which the pre-hook will read them. #}
    {% set expressions = tidemark._markers('groups', marker)[0].groups.values() %}
    {{ return(
        '(' ~ tidemark._is_in_groups(tidemark._sql('work_table_name', this, table), expressions)
        ~ ' ' ~ marker ~ ')'
    ) }}
{% endmacro %}


{#
    The pre-hook of a derived model. It finds the groups that changed since the model's progress and deletes them, so
    that a group which has become empty goes, and the model's query puts the others back.
#}
{% macro _clear_changed_groups() %}
    {% if not execute or flags.WHICH == 'clone' or tidemark._following() %}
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
        {% set after = progress.batch if progress and progress.is_current
            and not tidemark._ledger_rows(stream, tidemark._hides_changes_since(progress.batch)) else none %}
        {% set is_sample = tidemark._reads_a_sample() %}
        {% do tidemark._following().update({
            stream.node.unique_id: {'stream': stream, 'to': after if is_sample else to},
        }) %}

        {% if is_incremental() %}
            {% set groups = tidemark._all_groups(stream, marker.groups) if after is none and not is_sample
                else tidemark._changed_groups(stream, marker.groups, to if is_sample else after, to, not is_locked) %}
            {% set table = tidemark._work_table(this, marker.table, groups) %}
            {% do tidemark._execute(
                'delete from ' ~ this ~ ' where ' ~ tidemark._is_in_groups(table, marker.groups.keys())
            ) %}
        {% else %}
            {% do tidemark._require_groups_of(stream, marker.groups, 'model ' ~ model.name) %}
            {% set problems, names = [], marker.groups | list %}
            {% do tidemark._named_columns(
                'in_changed_groups', names, tidemark._query_columns(model.compiled_code), problems
            ) %}
            {% do tidemark._fail_on('model ' ~ model.name, problems) %}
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
        {% do tidemark._work_table(this, marker.table, tidemark._changed_groups(stream, marker.groups, 0, 0)) %}
    {% endfor %}
    {% set returned, storable = tidemark._query_columns(model.compiled_code), tidemark._engine().storable %}
    {% set returned = storable(returned, this) if storable else returned %}
    {% set changes = tidemark._column_changes(tidemark._columns_of(this), returned) %}
    {% for column in changes.widened + changes.retyped if not tidemark._never_rounds(column.was, column) %}
        {% do tidemark._fail('model ' ~ model.name, tidemark._change_of_type(column) ~ ', so its table may not hold '
            ~ 'the new values. Run `dbt run --full-refresh --select ' ~ tidemark._selector(model) ~ '`.') %}
    {% endfor %}
{% endmacro %}


{# With no progress to go on from, every group has changed: those that are live, and those that the model has. #}
{% macro _all_groups(stream, groups) -%}
    select {{ tidemark._as_groups(groups.values()) }} from {{ stream.table }} where not _tidemark_deleted
    union
    select {{ groups | join(', ') }} from {{ this }}
{%- endmacro %}
