{# A sample of a real table, and what a model makes of each of its rows. #}

{#
    The same rows for the same `seed`. `preferred` has texts by a column's name, and a row comes sooner for each column
    in which it has one of them.
#}
{% macro _draw_sample(relation, columns, preferred, seed, size) %}
    {% set texts, matches = [tidemark._literal(seed ~ ':')], [] %}
    {% for column in columns %}
        {% set text, literals = tidemark._as_text(column), [] %}
        {% do texts.append('coalesce(' ~ text ~ ", '')") %}
        {% for value in preferred.get(column.name, []) %}
            {% do literals.append(tidemark._literal(value)) %}
        {% endfor %}
        {% do matches.append('case when ' ~ text ~ ' in (' ~ literals | join(', ') ~ ') then 1 else 0 end')
            if literals %}
    {% endfor %}
    {% set order = ([matches | join(' + ') ~ ' desc'] if matches else [])
        + [tidemark._sql('md5', texts | join(" || '|' || "))] %}
    {{ return(tidemark._table_as_text(relation, 'order by ' ~ order | join(', ') ~ ' limit ' ~ size, columns)) }}
{% endmacro %}


{# What `view` shows while the input has no row, and then while it has each of `rows` alone. It ends with them all. #}
{% macro _shown_by_each_row(view, shown, input, columns, rows) %}
    {% set results = [] %}
    {% for alone in [[]] + rows | batch(1) | list %}
        {% do tidemark._fill_input(input, columns, alone, replaces=true) %}
        {% do results.append(tidemark._table_as_text(view, columns=shown)) %}
    {% endfor %}
    {% do tidemark._fill_input(input, columns, rows, replaces=true) %}
    {{ return(results) }}
{% endmacro %}
