{# Reads all positions since the last resync again, up to the end of the source, or else leaving any hold as it is. #}
{% macro _rebuild_changes(stream, state, to_checkpoint=false) %}
    {% set bound = tidemark._bound(stream, state) %}
    {% set end = state.checkpoint if to_checkpoint or bound.to is none else bound.to %}
    {% if stream.settings.contiguous and end != state.checkpoint %}
        {# What is missing may still come, so the checkpoint stays before a hole. #}
        {% set hole = tidemark._find_hole(stream, state.checkpoint, end, cuts_anywhere=true) %}
        {% set end = state.checkpoint if hole.gap else hole.to %}
    {% endif %}
    {% if end is none %}
        {{ return([]) }}
    {% endif %}

    {% set window = tidemark._window(after=state.resync_position, to=end) %}
    {% set staged = tidemark._stage_changes(
        stream, tidemark._conformed(stream, tidemark._read_changes(stream, window, is_rebuild=true)), window
    ) %}
    {% set lowest = tidemark._lowest_retained(stream, bound) %}
    {% set judged = tidemark._judge_changes(stream, state, staged, {
        'is_rebuild': true,
        'replaces': lowest is not none and tidemark._cursor_is(stream, '>=', lowest, 'standing', otherwise=false)
            ~ ' and not ' ~ tidemark._is_from_elsewhere(stream, state, 'standing'),
        'stays_home': tidemark._is_from_elsewhere(stream, state, 'stored'),
        'may_correct': '(not ' ~ tidemark._is_from_elsewhere(stream, state, 'entry')
            ~ ' or (entry._tidemark_batch <= ' ~ (state.old_logic_to or 0) ~ ' and not entry._tidemark_deleted))',
        'is_correction': state.checkpoint is not none
            and tidemark._cursor_is(stream, '<=', state.checkpoint, 'compared'),
    }) %}

    {% do tidemark._fail(stream.subject, judged.doubt.figures ~ '. Run it without --full-refresh, and decide on the '
        ~ 'hold. Nothing was changed.') if judged.doubt %}
    {% do tidemark._require_retained(stream, state, judged, lowest) %}
    {% if state.resync_batch %}
        {% do tidemark._warn(stream.subject, ('earlier rows' if state.resync_position is none
            else 'positions up to ' ~ tidemark._shown(state.resync_position))
            ~ ' came from a resync and were not read again. Resync again to bring those rows under the new logic.') %}
    {% endif %}
    {% set batch = tidemark._without_what_is_gone(stream, state, judged, lowest) %}
    {% set hold = tidemark._hold_fields(state.hold) if to_checkpoint else {} %}
    {{ return(tidemark._publish(stream, state, batch, dict(hold, outcome='rebuilt'))) }}
{% endmacro %}


{% macro _require_retained(stream, state, batch, lowest) %}
    {% set query %}
        select count(*) from {{ stream.table }} as stored
        where
            not stored._tidemark_deleted
            and {{ 'true' if lowest is none else tidemark._cursor_is(stream, '<', lowest, 'stored', otherwise=true) }}
            and not {{ tidemark._is_from_elsewhere(stream, state, 'stored') }}
            and not {{ tidemark._batch_has(stream, batch, 'stored', '>') }}
    {% endset %}
    {% set stranded = tidemark._value(query, 'Count the rows that the source can no longer give.') %}
    {% if stranded %}
        {% do tidemark._refuse_rebuild(stream, 'the source '
            ~ ('is empty' if lowest is none else 'starts at ' ~ tidemark._shown(lowest))
            ~ ', and the table has ' ~ tidemark._count(stranded, 'row') ~ ' from earlier positions'
            ~ ('' if stream.query.bounds
                else ' (if the model now filters those out, declare retained_from in bounds)')) %}
    {% endif %}
{% endmacro %}


{# A key that is gone gets a tombstone. Of a key that remains, versions above the source's are withdrawn. #}
{% macro _without_what_is_gone(stream, state, batch, lowest) %}
    {# One subquery, since an engine may run each side of an `or` once for every row. #}
    {% set remaining %}
        (
            select {{ tidemark._list(stream.key) }} from {{ batch.judged }} where _tidemark_stands
            union all
            select {{ tidemark._list(stream.key) }} from ({{ tidemark._entries(stream) }}) as other
            where {{ tidemark._is_from_elsewhere(stream, state, 'other') }}
        )
    {% endset %}
    {% set remains = tidemark._is_among(stream.key, remaining, 'entry') %}
    {% set undone %}
        {{ 'false' if lowest is none else tidemark._cursor_is(stream, '>=', lowest, 'entry', otherwise=false) }}
        and not {{ tidemark._is_from_elsewhere(stream, state, 'entry') }}
        and not {{ tidemark._batch_has(stream, batch, 'entry', '>=') }}
        and {{ remains }}
        and not {{ tidemark._any('is_implied', stream, 'entry', batch) or 'false' }}
    {% endset %}
    {% set withdrawing = dict(batch, withdrawals=[tidemark._withdrawal(stream, state, undone)]) %}
    {{ return(tidemark._with_tombstones(
        stream,
        tidemark._through('after_withdrawing', stream, state, withdrawing),
        'not ' ~ remains,
        'corrected',
        valid_from=tidemark._stored_valid_from(stream, 'entry')
    )) }}
{% endmacro %}
