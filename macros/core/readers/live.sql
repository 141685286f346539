{# A subquery of a stream's live rows that meet `condition`, in the model's own columns. `relation` is its ref(). #}
{% macro _live_rows(relation, condition) %}
    {% if execute and not tidemark._is_stored(relation) %}
        {{ return('(select * from ' ~ relation ~ ')') }}
    {% endif %}
    {% set stream, selected = tidemark._open_for_reading(relation), [] %}
    {% for column in (stream.columns if stream else [])
        if column in stream.key or not column.name.startswith('_tidemark_') %}
        {% do selected.append(column.sql) %}
    {% endfor %}
    {# dbt 2 does not say whether this is a unit test. #}
    {% set is_live = 'not _tidemark_deleted' if dbt_version < '2' else '_tidemark_deleted is distinct from true' %}
    {{ return(
        '(select ' ~ (selected | join(', ') or '*') ~ ' from ' ~ relation ~ ' where ' ~ is_live
        ~ ('' if condition == 'true' else ' and (' ~ condition ~ ')') ~ ')'
    ) }}
{% endmacro %}
