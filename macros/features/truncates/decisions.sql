{# The decisions on a batch that is held as `reloaded`. #}

{# Only one partition's positions say which rows followed its truncate, so one that reaches others needs a resync. #}
{% macro _decisions_for_reload(stream) %}
    {{ return(['wait', 'accept', 'partial', 'reject'] if tidemark._truncate_scope(stream) == stream.partition
        else ['wait', 'partial', 'reject']) }}
{% endmacro %}


{#
    The writes that make the reloaded rows of the batch `held` live. What outranks them from before the truncate is
    withdrawn, and the truncate ends. The log's versions no longer give that table, so it is recorded as a resync.
#}
{% macro _accept_reload(stream, state, held, signature) %}
    {% set reloaded, cut = held.doubt.rows, [] %}
    {% for column in stream.cursor %}
        {% do cut.append('reloaded._tidemark_cut_' ~ loop.index) %}
    {% endfor %}
    {% set is_replaced %}
        exists (
            select 1 from {{ reloaded }} as reloaded
            where
                {{ tidemark._match(stream.key, 'reloaded', 'entry') }}
                and {{ tidemark._version_is(stream, 'reloaded', '<=', 'entry') }}
                and coalesce({{ tidemark._compare(tidemark._expressions(stream.cursor, 'entry'), '<=', cut) }}, true)
        )
    {% endset %}
    {% set withdrawal = tidemark._withdrawal(stream, state, is_replaced) %}
    {% set is_change = '_tidemark_problem is null and not ' ~ tidemark._is_truncate(stream, 'entry') %}
    {% set rest %}
        select * from {{ held.staged }} as entry where not ({{ is_change }})
        union all
        select * from {{ held.staged }} as entry where {{ is_change }} and not {{ is_replaced }}
    {% endset %}
    {% set kept = tidemark._work_table(stream.relation, 'kept', rest, 'Leave out what the reload replaces.') %}
    {% set left_out = tidemark._value(
        'select (select count(*) from ' ~ held.staged ~ ') - count(*) from ' ~ kept, 'Count that.'
    ) %}

    {% set judged = tidemark._judge_changes(
        tidemark._as_if(stream, state.next_batch, [withdrawal, tidemark._replace(stream, state.next_batch)]),
        state,
        dict(held, staged=kept, changed=kept, unchanged_rows=left_out),
        {'late_verdict': 'applied', 'spared': reloaded}
    ) %}
    {% set truncates = tidemark._without_truncates_above(stream, judged.truncates, reloaded) %}
    {% set accepted = tidemark._with_truncates(dict(judged, withdrawals=[withdrawal]), truncates) %}
    {{ return(tidemark._publish(stream, state, accepted, dict(signature, outcome='resynced'))) }}
{% endmacro %}


{# A batch's `truncates`, of which those end that would delete any of `rows`. The batch's own never begin. #}
{% macro _without_truncates_above(stream, truncates, rows) %}
    {% set query = tidemark._truncates_above(stream, truncates.standing, rows) %}
    {% set changes = dict(truncates.changes) %}
    {% for row in (tidemark._rows(query, 'Find the truncates that end.') if truncates.standing else []) %}
        {% set name = row['_tidemark_name'] %}
        {% do changes.pop(name) if name in changes else changes.update({name: none}) %}
    {% endfor %}
    {{ return(dict(truncates, changes=changes)) }}
{% endmacro %}
