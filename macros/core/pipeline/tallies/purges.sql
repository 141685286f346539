{#
    A purge takes a table's oldest rows: by the cursor, and at one position by the first group that is a time. The model
    keeps what it made of them, so their groups can no longer be recomputed.
#}

{# The oldest row's `row_hash`, and as texts its `place` by the cursor, its `day` and its `leading_value`; or none. #}
{% macro _oldest_row(input) %}
    {% set day, cursor = tidemark._first(input.typed | selectattr('is_time')), input.cursor %}
    {% set query %}
        select
            {{ tidemark._as_text(cursor) }} as place,
            {{ tidemark._as_text(day) if day else 'null' }} as {{ tidemark._quote('day') }},
            {{ tidemark._row_hash(input.columns, 'oldest') }} as row_hash,
            {{ tidemark._as_text(tidemark._leading_column(input)) }} as leading_value
        from (
            select plain.*{{ ', ' ~ tidemark._as_groups(input.groups) if day }}
            from {{ input.relation }} as plain
            where {{ cursor.sql }} is not null
            order by {{ tidemark._list([cursor] + ([day] if day else []), suffix=' nulls last') }}
            limit 1
        ) as oldest
    {% endset %}
    {{ return(tidemark._row(query, 'Find the oldest row.')) }}
{% endmacro %}


{% macro _leading_column(input) %}
    {{ return(tidemark._first(input.columns | reject('equalto', input.cursor)) or input.cursor) }}
{% endmacro %}


{# A condition: the row that was `oldest` is still there as it was. #}
{% macro _has_oldest_row(input, oldest) -%}
    exists (
        select 1 from {{ input.relation }} as plain
        where
            {{ input.cursor.sql }} = {{ tidemark._literal(oldest.place, input.cursor.type) }}
            and {{ tidemark._row_hash(input.columns, 'plain') }} = {{ oldest.row_hash | int }}
    )
{%- endmacro %}


{#
    A condition on a stored tally: one of its rows was older than the `oldest` that is left. If the table's first column
    is a key and the `last` look's oldest row is still there, then that was only updated, and nothing was purged.
#}
{% macro _was_purged(input, last, oldest, has_same_groups) %}
    {% if not last.oldest or oldest == last.oldest or tidemark._has_key(input, last.oldest.leading_value) %}
        {{ return('false') }}
    {% elif not oldest %}
        {{ return('first_position is not null') }}
    {% endif %}
    {% set stored = [tidemark._from_text('first_position', input.cursor.type)] %}
    {% set left = [tidemark._literal(oldest.place, input.cursor.type)] %}
    {% for column in input.typed if has_same_groups and oldest.day and column.is_time and left | length == 1 %}
        {% set text = tidemark._sql('json_element', 'grouped', column.name.split('_')[-1] | int - 1) %}
        {% do stored.append(tidemark._from_text(text, column.type)) %}
        {% do left.append(tidemark._literal(oldest.day, column.type)) %}
    {% endfor %}
    {{ return(tidemark._compare(stored, '<', left)) }}
{% endmacro %}


{% macro _has_key(input, value) %}
    {% set key = tidemark._as_text(tidemark._leading_column(input)) %}
    {% set holders = 'select count(*) from ' ~ input.relation ~ ' where ' ~ key ~ ' = ' ~ tidemark._literal(value) %}
    {% set is_unique = 'select count(*) = count(distinct ' ~ key ~ ') from ' ~ input.relation %}
    {{ return(
        tidemark._value(holders, 'Look for the row that was the oldest.') == 1
        and tidemark._value(is_unique, 'See whether its first column is a key.')
    ) }}
{% endmacro %}


{# Stops a run that would recompute every group, for this `reason`, after a purge. #}
{% macro _require_whole_table(input, look, reason) %}
    {% do tidemark._refuse_purged(input, 'it must recompute everything, since ' ~ reason) if look.lost %}
{% endmacro %}


{# Stops a run that would recompute a purged group. `is_wanted` is a condition on purged._tidemark_group_1 etc. #}
{% macro _require_whole_groups(input, look, is_wanted) %}
    {% set query %}
        select min(grouped)
        from ({{ tidemark._groups_in_tally(input, tidemark._purged_tally(input, look), 'grouped, ') }}) as purged
        where {{ is_wanted }}
    {% endset %}
    {% set group = tidemark._value(query, 'See whether a change reaches a group that was purged.') %}
    {% do tidemark._refuse_purged(input, 'a change reaches the group ' ~ tidemark._shown(group)) if group %}
{% endmacro %}


{% macro _refuse_purged(input, need) %}
    {% do tidemark._fail(input.subject, need ~ '. Rows that it would need for that have been purged from '
        ~ input.name ~ ', so nothing was written. Restore them, or take the change back. '
        ~ 'Or run with --full-refresh, which keeps only what is left in that table.', 'refresh') %}
{% endmacro %}
