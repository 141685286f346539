{#
    An input that is a `stream`, whose journal tells what has changed. Its position is the last batch that changed it,
    and the time of that, which tells it from a batch of the same number after a reset.
#}
{% macro _stream_input(reader, place, lock, optional) %}
    {% set stream = tidemark._open_stream(tidemark._relation_of(place), lock=lock, optional=optional) %}
    {% if not stream.is_built %}
        {{ return(none) }}
    {% endif %}
    {% set last = tidemark._last_change(stream) %}
    {{ return({
        'name': stream.name, 'former_name': stream.former_name, 'position': [last.batch, last.recorded_at],
        'columns': stream.row + [tidemark._column('_tidemark_batch', 'integer')],
        'relation': place.get('relation') or stream.relation,
        'stream': stream, 'reader': reader, 'is_held': last.is_held,
        'obstacle': tidemark._break_in_journal,
        'changed_groups': tidemark._groups_in_journal,
        'position_as_read': tidemark._unmoved_position,
        'lag': tidemark._entries_since,
        'rows_at': tidemark._rows_in_journal,
    }) }}
{% endmacro %}


{% macro _last_change(stream) %}
    {% set changes = tidemark._entries_written() ~ ' > 0 or ' ~ tidemark._outcome_that('changes_rows') %}
    {% set query %}
        select
            coalesce(max(case when {{ changes }} then batch end), 0) as batch,
            {{ tidemark._time_text('max(case when ' ~ changes ~ ' then recorded_at end)') }} as recorded_at,
            {{ tidemark._ends_held() }} as is_held
        from {{ stream.ledger }}
    {% endset %}
    {{ return(tidemark._row(query, 'See how far an input has got.')) }}
{% endmacro %}


{#
    The batch of the `stream` that was covered at the position `since`. None if the journal cannot tell what has changed
    after it: the stream has been reset, erased from, or pruned past it.
#}
{% macro _covered_batch(stream, since) %}
    {% set batch, recorded_at = since if since and since is not string and since[0] is integer else [none, none] %}
    {% set rows = tidemark._ledger_rows(stream, 'batch = ' ~ batch ~ ' or ' ~ tidemark._hides_changes_since(batch))
        if batch else [] %}
    {{ return(batch if batch == 0 or rows | map(attribute='recorded_at') | list == [recorded_at] else none) }}
{% endmacro %}


{% macro _break_in_journal(input, since) %}
    {{ return(input.name ~ ' has been reset, erased from or pruned'
        if tidemark._covered_batch(input.stream, since) is none else none) }}
{% endmacro %}


{% macro _groups_in_journal(input, since, on) %}
    {{ return(tidemark._changed_groups(input.stream, on, since[0], input.position[0])) }}
{% endmacro %}


{# Where no lock holds an input still, the model may have read a part of a later batch. #}
{% macro _unmoved_position(input) %}
    {% set last = none if tidemark._locks_hold() else tidemark._last_change(input.stream) %}
    {% if last and [last.batch, last.recorded_at] != input.position %}
        {% do tidemark._drop_work_tables(input.reader.relation) %}
        {% do tidemark._fail(
            input.reader.subject, 'an input changed while it was read, so nothing was written. Run again.'
        ) %}
    {% endif %}
    {{ return(input.position) }}
{% endmacro %}


{% macro _entries_since(input, since) %}
    {{ return('(select count(*) from ' ~ input.stream.journal ~ ' where _tidemark_batch > '
        ~ (tidemark._covered_batch(input.stream, since) or 0) ~ ')') }}
{% endmacro %}


{% macro _rows_in_journal(input, since) %}
    {% set batch = tidemark._covered_batch(input.stream, since) %}
    {{ return(none if batch is none else tidemark._state_from_journal(input.stream, up_to=batch)) }}
{% endmacro %}
