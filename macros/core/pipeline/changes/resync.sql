{# Judges an extract that replaces a log's state: versions above its own are withdrawn, and keys that it lacks go. #}
{% macro _judge_resync_of_changes(stream, state, batch) %}
    {% set position = batch.window.to %}

    {#
        A restored source will use the positions above its extract again, so what was read there is withdrawn first.
        Where the version is the cursor, a backfill from up there would outrank the new tombstones too.
    #}
    {% set undone = [tidemark._withdrawal(stream, state, tidemark._cursor_is(stream, '>', position, 'entry'))]
        if stream.version == stream.cursor or tidemark._is_before(stream, position, state.checkpoint) else [] %}
    {% set before = tidemark._as_if(stream, state.next_batch, undone + [tidemark._replace(stream, state.next_batch)])
        if undone and undone[0].entries else stream %}

    {% set judged = tidemark._judge_changes(before, state, batch, {
        'may_correct': 'true', 'late_verdict': 'applied', 'stays_home': 'false', 'is_resync': true,
        'replaces': tidemark._cursor_is(stream, '>', position, 'standing'),
    }) %}
    {% set outranking = tidemark._withdrawal(
        stream, state, tidemark._batch_has(stream, judged, 'entry', '<'), before
    ) %}
    {{ return(tidemark._with_tombstones(
        before,
        dict(judged, withdrawals=undone + [outranking]),
        'not ' ~ tidemark._is_among(stream.key, batch.staged, 'entry')
            ~ ' and not ' ~ tidemark._batch_has(stream, judged, 'entry', '>'),
        'applied',
        valid_from=tidemark._time_of(state, batch),
        position=position
    )) }}
{% endmacro %}
