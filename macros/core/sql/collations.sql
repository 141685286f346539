{# Those of a query's `columns` in which its own `=` takes other texts for equal. No row is read. #}
{% macro _loosely_collated(columns, query) %}
    {% set texts, tests = columns | selectattr('kind', 'equalto', 'text') | list, [] %}
    {% if not texts or tidemark._sql('uncollated', 'key') == 'key' %}
        {{ return([]) }}
    {% endif %}
    {% for column in texts %}
        {% set letter = 'coalesce(none_read.' ~ column.sql ~ ", 'a')" %}
        {% do tests.append(letter ~ " = 'A' or " ~ letter ~ ' = chr(225) as loose_' ~ loop.index) %}
    {% endfor %}
    {% set found = tidemark._row(
        'select ' ~ tests | join(', ') ~ ', one_row.one from (select 1 as one) as one_row left join ('
            ~ query ~ ' limit 0) as none_read on true',
        'See whether a text has a collation.'
    ) %}
    {{ return(zip(texts, found.values()) | selectattr(1) | map('first') | list) }}
{% endmacro %}
