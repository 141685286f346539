{# Reads the last published extract again. Later ones are none of the rebuild's business, so a hold on one stays. #}
{% macro _rebuild_extract(stream, state, to_checkpoint=true) %}
    {% set last = tidemark._last_consumed(stream, rebuilds=false) %}
    {% if not last %}
        {{ return([]) }}
    {% elif last.outcome == 'resynced' %}
        {% do tidemark._warn(stream.subject, 'its rows came from a resync and were not read again. '
            ~ 'The next extract, or another resync, brings them under the new logic.') %}
        {{ return([]) }}
    {% elif not stream.cursor and (
        state.hold or state.checkpoint != tidemark._last_consumed(stream).cursor_to
        or tidemark._ledger_rows(stream, "outcome = 'retracted' and refers_to > " ~ last.batch)
    ) %}
        {% do tidemark._refuse_rebuild(
            stream, 'the source has been overwritten by an extract that was held or retracted'
        ) %}
    {% endif %}

    {# A correction of its load may have changed how much of it is unreadable. #}
    {% set listed = stream.query.manifest and tidemark._row(
        tidemark._extracts(stream, tidemark._window(start=last.copy_position, to=last.copy_position)),
        'Look the extract up in the manifest.'
    ) %}
    {% set window = tidemark._window(
        start=last.copy_position,
        to=last.copy_position,
        extracted_at=last.copy_at,
        unreadable_rows=listed.unreadable_rows if listed else last.copy_unreadable
    ) if stream.cursor else tidemark._window() %}
    {% set staged = tidemark._stage_every_scope(stream, state, window) if stream.scope and stream.cursor
        else tidemark._stage_extract(stream, tidemark._conformed(stream, tidemark._read(stream, window)), window) %}
    {% if last.copy_rows and not staged.extract.rows %}
        {% do tidemark._refuse_rebuild(
            stream, 'the source no longer has extract ' ~ tidemark._shown(last.copy_position) ~ ', the last published'
        ) %}
    {% endif %}

    {% do tidemark._warn_of_other_scopes(stream, staged) if stream.scope %}
    {% set batch = tidemark._judge_as_corrections(stream, state, staged, last.batch) %}
    {{ return(tidemark._publish(stream, state, batch, dict(
        tidemark._hold_fields(state.hold),
        outcome='rebuilt',
        cursor_to=state.checkpoint if stream.cursor else batch.extract.digest
    ))) }}
{% endmacro %}


{% macro _stage_every_scope(stream, state, window) %}
    {% set newest = tidemark._newest_of_each_scope(stream, state) %}
    {% set in_scope = tidemark._work_table(
        stream.relation, 'in_scope', 'select * from ' ~ newest.in_scope ~ ' as covered', 'Find the keys that it covers.'
    ) %}
    {{ return(tidemark._as_extract(
        stream, tidemark._batch(stream, newest.rows, dict(window, unreadable_rows=0)), in_scope
    )) }}
{% endmacro %}


{% macro _warn_of_other_scopes(stream, batch) %}
    {% set query %}
        select count(*) from {{ stream.table }} as stored
        where
            not _tidemark_deleted
            and not {{ tidemark._is_among(stream.key, batch.extract.in_scope, 'stored') }}
            and not {{ tidemark._is_among(stream.key, batch.staged, 'stored') }}
    {% endset %}
    {% set others = tidemark._value(query, 'Count the rows that no extract in the source speaks for.') %}
    {% do tidemark._warn(stream.subject, tidemark._count(others, 'row') ~ ' in scopes that the source no longer has '
        ~ 'keep the old logic, until an extract speaks for them again.') if others %}
{% endmacro %}


{% macro _judge_as_corrections(stream, state, staged, last) %}
    {% set judged = tidemark._judge_whole_extract(stream, state, staged, accepted='corrected') %}
    {{ return(tidemark._with_verdicts(stream, judged, tidemark._corrections(stream, judged, last), 'corrections')) }}
{% endmacro %}


{#
    The verdicts, with each correction valid from when the row that it corrects was. It leaves out the keys that
    `partial` has published from a later extract, which is newer than anything in the `last` whole batch.
#}
{% macro _corrections(stream, batch, last) -%}
    select
        {{ tidemark._list(stream.row, 'judged') }},
        judged._tidemark_verdict,
        judged._tidemark_problem,
        judged._tidemark_effect,
        coalesce(judged._tidemark_valid_from, stored._tidemark_began) as _tidemark_valid_from,
        judged._tidemark_is_known
    from {{ batch.judged }} as judged
    left join (
        select stored.*, {{ tidemark._stored_valid_from(stream, 'stored') }} as _tidemark_began
        from {{ tidemark._states(
            stream, '(select * from ' ~ batch.judged ~ ' where _tidemark_effect is not null)'
        ) }} as stored
    ) as stored on {{ tidemark._match(stream.key, 'judged', 'stored') }}
    where not exists (
        select 1 from {{ tidemark._states(stream) }} as newer
        inner join {{ stream.ledger }} as ledger on newer._tidemark_batch = ledger.batch
        where
            ledger.outcome = 'published' and ledger.batch > {{ last }}
            and {{ tidemark._match(stream.key, 'newer', 'judged') }}
    )
{%- endmacro %}
