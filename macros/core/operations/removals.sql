{# What `remove` writes take, for a person to read. #}

{% macro _rows_by_relation(removals) %}
    {% set rows = {} %}
    {% for removal in removals if removal.rows %}
        {% set name = removal.relation.schema ~ '.' ~ removal.relation.identifier %}
        {% do rows.update({name: rows.get(name, 0) + removal.rows}) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro _removal_lines(rows_by_relation) %}
    {% set lines = [] %}
    {% for name, rows in rows_by_relation.items() %}
        {% do lines.append('  ' ~ tidemark._count(rows, 'row') ~ ' from ' ~ name) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
