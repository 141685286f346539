{#
    A purge takes a table's oldest rows: by the cursor, and at one position by the first group that is a time. The model
    keeps what it made of them, so their groups can no longer be recomputed.
#}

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


{# A model that was built in another way has no tally to show a purge. A group that its table lacks shows one too. #}
{% macro _require_groups_in_source(subject, call, tallies) %}
    {% set query %}
        select count(*)
        from (
            select {{ call.groups | join(', ') }} from {{ this }}
            except distinct
            select {{ call.groups.values() | join(', ') }} from {{ call.relation }}
        ) as gone
    {% endset %}
    {% set gone = not tidemark._columns_of(tallies)
        and tidemark._value(query, 'Count the groups that the table no longer has.') %}
    {% do tidemark._fail(subject, 'it has ' ~ tidemark._count(gone, 'group') ~ ' that ' ~ call.relation ~ ' no longer '
        ~ 'has, which recomputing would delete, so nothing was written. Copy those rows to a table of their own if you '
        ~ 'need them, and run with --full-refresh.', 'refresh') if gone %}
{% endmacro %}
