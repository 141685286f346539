{# A subquery of a stream's live rows that meet `condition`, in the model's own columns. `relation` is its ref(). #}
{% macro _live_rows(relation, condition) %}
    {# A unit test's rows stand in for the table, and need not say that they are live. #}
    {% set stream, selected = tidemark._open_for_reading(relation), [] %}
    {% for column in (stream.columns if stream else [])
        if column in stream.key or not column.name.startswith('_tidemark_') %}
        {% do selected.append(column.sql) %}
    {% endfor %}
    {{ return(
        '(select ' ~ (selected | join(', ') or '*') ~ ' from ' ~ relation
        ~ ' where ' ~ ('not _tidemark_deleted' if stream else '_tidemark_deleted is distinct from true')
        ~ ('' if condition == 'true' else ' and (' ~ condition ~ ')') ~ ')'
    ) }}
{% endmacro %}
