{#
    The streams that a derived stream follows, by id: each opened as `stream`, with the `batch` up to which it has
    changed and when that was `recorded_at`. A time tells a batch from one of the same number after a reset.
#}
{% macro _inputs(stream, lock='shared') %}
    {% set inputs = {} %}
    {% for call in stream.query.follows | unique(attribute='input') %}
        {% set input = tidemark._open_stream(tidemark._relation_of(call), lock=lock) %}
        {% do inputs.update({call.input: dict(tidemark._last_change(input), stream=input)}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{% macro _last_change(stream) %}
    {% set query %}
        select coalesce(max(batch), 0) as batch, {{ tidemark._time_text('max(recorded_at)') }} as recorded_at
        from {{ stream.ledger }}
        where {{ tidemark._entries_written() }} > 0 or {{ tidemark._outcome_that('changes_rows') }}
    {% endset %}
    {{ return(tidemark._row(query, 'See how far an input has got.')) }}
{% endmacro %}


{# A derived stream's position: for the name of each input, its batch and that batch's time. #}
{% macro _position_of_inputs(inputs) %}
    {% set position = {} %}
    {% for input in inputs.values() %}
        {% do position.update({input.stream.name: [input.batch, input.recorded_at]}) %}
    {% endfor %}
    {{ return(tidemark._json(position, sort_keys=true)) }}
{% endmacro %}


{#
    The batch of the stream `input` that a position has covered. None if the journal cannot tell what has changed since:
    the input has been reset, erased from, or pruned past it.
#}
{% macro _covered_batch(position, input) %}
    {% set covered = fromjson(position or '{}') %}
    {% set batch, recorded_at = covered.get(input.name) or covered.get(input.former_name) or [none, none] %}
    {% set batch = batch if batch is integer else none %}
    {% set rows = tidemark._ledger_rows(input, 'batch = ' ~ batch ~ ' or ' ~ tidemark._hides_changes_since(batch))
        if batch else [] %}
    {{ return(batch if batch == 0 or rows | map(attribute='recorded_at') | list == [recorded_at] else none) }}
{% endmacro %}
