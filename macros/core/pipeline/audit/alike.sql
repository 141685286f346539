{# What the audits of logs and of extracts share, to compare a row of the source with a stored one. #}

{# A condition: the conformed row `given` says what the row `stored` does. A value that was not sent agrees with any. #}
{% macro _gives_the_same(stream, given, stored) %}
    {% set conditions = [tidemark._same(stream.content | reject('in', stream.inherited) | list, given, stored)] %}
    {% for column in stream.inherited if column in stream.content %}
        {% do conditions.append('(' ~ tidemark._same([column], given, stored) ~ ' or ' ~ given ~ '.' ~ column.sql
            ~ ' is not distinct from ' ~ tidemark._literal(stream.placeholder) ~ ')') %}
    {% endfor %}
    {{ return('(' ~ conditions | join(' and ') ~ ' or coalesce(' ~ given ~ '._tidemark_deleted and ' ~ stored
        ~ '._tidemark_deleted, false))') }}
{% endmacro %}
