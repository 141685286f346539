{#
    A query for the conformed rows of a relation that stands in for the model's query. It may lack the columns that
    are `optional`; `fallbacks` has SQL, by name, for what is missing or NULL.
#}
{% macro _stand_in(stream, relation, optional, fallbacks={}) %}
    {% set columns, selected, missing = tidemark._columns_of(relation), [], [] %}
    {% for column in stream.columns %}
        {% set given = tidemark._find_column(columns, column.name) %}
        {% do missing.append(column.name)
            if not (given or column in optional + stream.flags or column.name.startswith('_tidemark_')) %}
        {% do tidemark._require_room(stream, relation, given, column) if given and given.type != column.type %}
        {% set value = tidemark._converted(given, column, 'given') if given else tidemark._literal(none, column.type) %}
        {% do selected.append('coalesce(' ~ value ~ ', ' ~ fallbacks.get(column.name, 'null') ~ ') as ' ~ column.sql) %}
    {% endfor %}
    {% if missing %}
        {% do tidemark._fail(stream.subject, relation ~ ' has no column ' ~ missing | join(', ')
            ~ ". It needs the model's columns as its query returns them: make a view that applies the same logic.") %}
    {% endif %}
    {{ return(tidemark._conformed(
        stream, 'select ' ~ selected | join(', ') ~ ' from ' ~ relation ~ ' as given', stream.columns
    )) }}
{% endmacro %}


{# A cast would round a number or a time, or cut a text short, and say nothing. #}
{% macro _require_room(stream, relation, given, column) %}
    {% set numbers = ['integer', 'number'] %}
    {% set may_round = (given.kind in numbers and column.kind in numbers) or (given.is_time and column.is_time)
        or given.kind == column.kind == 'text' %}
    {% set losses = may_round and not tidemark._holds(column, given) and tidemark._losses(relation, given, column) %}
    {% if losses %}
        {% do tidemark._fail(stream.subject, column.name ~ ' is ' ~ column.type ~ ', which cannot hold ' ~ losses
            ~ ' of ' ~ relation ~ '. Nothing was changed. Make a view that casts it as the model does, '
            ~ 'or widen it in the model and run that first.') %}
    {% endif %}
{% endmacro %}
