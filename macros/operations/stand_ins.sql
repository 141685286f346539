{#
    A query for the conformed rows of a relation that stands in for the model's query. It may lack the columns that
    are `optional`; `fallbacks` has SQL, by name, for what is missing or NULL.
#}
{% macro _stand_in(stream, relation, optional, fallbacks={}) %}
    {% set columns, selected, missing = tidemark._columns_of(relation), [], [] %}
    {% for column in stream.columns %}
        {% set given = tidemark._find_column(columns, column.name) %}
        {% do missing.append(column.name)
            if not (given or column in optional + [stream.deleted] or column.name.startswith('_tidemark_')) %}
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
