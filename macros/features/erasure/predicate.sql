{#
    Stops unless `where` is one condition on `rows`. An engine may take a number for true, and so erase every key.
    It stands without parentheses here, so that a stray one does not parse.
#}
{% macro _require_predicate(subject, rows, where) %}
    {% set columns = tidemark._query_columns(
        'select case when true then ' ~ where ~ '\nend as meets from ' ~ rows
    ) %}
    {% if columns[0].kind != 'boolean' %}
        {% do tidemark._fail(subject, 'the predicate gives a value of type ' ~ columns[0].type
            ~ ', not true or false. Write a condition, such as id = 7. Nothing was changed.') %}
    {% endif %}
{% endmacro %}
