{# Several changes may be alike in every column, so each gets a number by which the later steps know it. #}
{% macro _stage_changes(stream, rows, window) %}
    {% set numbered = 'select ' ~ tidemark._sql('row_number') ~ ' as _tidemark_row, conformed.*' %}
    {{ return(tidemark._batch(stream, numbered ~ '\nfrom (\n' ~ rows ~ '\n) as conformed', window)) }}
{% endmacro %}


{# The batch's own changes, with those of a retraction that is still open. #}
{% macro _stage_retracted_changes(stream, state, published) %}
    {% set open = state.hold if state.hold and state.hold.reason == 'retracted' else none %}
    {% set is_implied = tidemark._any('is_implied', stream, 'entry') or 'false' %}
    {% set rows = [tidemark._valid_rows(
        stream, stream.journal ~ ' as entry', '_tidemark_batch = ' ~ published.batch ~ ' and not ' ~ is_implied
    )] + tidemark._at('rows_outside_journal', stream, state, published.batch) %}
    {% do rows.append(tidemark._valid_rows(stream, stream.quarantine, '_tidemark_batch = ' ~ open.batch)) if open %}
    {{ return(tidemark._stage_changes(
        stream, rows | join('\nunion all\n'), tidemark._window(to=open.held_to if open else published.cursor_to)
    )) }}
{% endmacro %}
