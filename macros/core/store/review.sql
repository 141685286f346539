{# A cast in a view or table above leaves no marker in this query, but its column of problems shows there. #}
{% macro _review_casts_above(stream) %}
    {% for parent in tidemark._parents(stream.node) if parent.resource_type == 'model' %}
        {% for column in tidemark._problem_columns(tidemark._columns_of(tidemark._relation_of(parent)))
            if not tidemark._find_column(stream.query.returned, column.name) %}
            {% do tidemark._warn(stream.subject, parent.name ~ ' reports bad values in the column ' ~ column.name
                ~ ', which this query leaves out, so they would be stored as NULL. Select that column too.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
