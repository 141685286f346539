{# The only rows that reach Jinja: a few, as text, for a person to read. #}

{% macro _sample_size() %}
    {{ return(5) }}
{% endmacro %}


{# Select items for `columns` as text, under names that _values_of reads back. #}
{% macro _as_texts(columns, prefix, alias=none) %}
    {% set items = [] %}
    {% for column in columns %}
        {% do items.append(tidemark._as_text(column, alias) ~ ' as _tidemark_' ~ prefix ~ '_' ~ loop.index) %}
    {% endfor %}
    {{ return(items | join(', ')) }}
{% endmacro %}


{% macro _values_of(row, columns, prefix) %}
    {% set values = {} %}
    {% for column in columns %}
        {% do values.update({column.name: row['_tidemark_' ~ prefix ~ '_' ~ loop.index]}) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}
