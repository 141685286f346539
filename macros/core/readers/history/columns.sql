{# Gives a snapshot the stream's `columns`. Where their type would change a belief, it takes one that holds both. #}
{% macro _align_history(snapshot, existing, columns) %}
    {% set changes = tidemark._column_changes(existing, columns) %}
    {% set fitting = changes.added + changes.widened %}
    {% for column in changes.retyped %}
        {% set losses = tidemark._losses(snapshot, column.was, column) %}
        {% set fit = tidemark._holding_both(column.was, column) if losses else column %}
        {% do tidemark._fail('snapshot ' ~ snapshot.identifier, tidemark._change_of_type(column)
            ~ ', which cannot hold ' ~ losses ~ ' of its history. Nothing was changed. In the stream, cast it to '
            ~ column.was.type ~ ' or give the column a new name, and run with --full-refresh.') if not fit %}
        {% do fitting.append(fit) %}
    {% endfor %}
    {% call tidemark._together() %}
        {% do tidemark._align(snapshot, existing, fitting, keep_old_values=true) %}
    {% endcall %}
{% endmacro %}
