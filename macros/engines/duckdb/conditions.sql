{#
    A condition that is defined after its query is compiled is a macro. DuckDB skips row groups only by literals, and
    would work `exists` on a computed value out by a join of its own, many times as slow as the whole query.
#}
{% macro _duckdb_late_condition(table, expressions) %}
    {{ return(table ~ '(' ~ expressions | join(', ') ~ ')') }}
{% endmacro %}


{% macro _duckdb_define_condition(table, width, way) %}
    {% set values, groups, selected, most_literals = [], [], [], 32 %}
    {% for number in range(1, width + 1) %}
        {% do values.append('_tidemark_value_' ~ number) %}
        {% do groups.append('_tidemark_group_' ~ number) %}
        {% do selected.append('cast(' ~ groups[-1] ~ ' as varchar) as text_' ~ number) %}
        {% do selected.append('typeof(' ~ groups[-1] ~ ') as type_' ~ number) %}
    {% endfor %}
    {% set rows = [] if way == 'all'
        else tidemark._rows('select ' ~ selected | join(', ') ~ ' from ' ~ table ~ ' limit ' ~ (most_literals + 1)) %}

    {% set alternatives = [] %}
    {% for row in rows %}
        {% set tests = [] %}
        {% for value in values %}
            {% set text, type = row['text_' ~ loop.index], row['type_' ~ loop.index] %}
            {% do tests.append(value ~ (' is null' if text is none else ' = ' ~ tidemark._literal(text, type))) %}
        {% endfor %}
        {% do alternatives.append('(' ~ tests | join(' and ') ~ ')') %}
    {% endfor %}
    {% set condition -%}
        {%- if way == 'all' -%}
            true
        {%- elif rows | length <= most_literals -%}
            {{ alternatives | join(' or ') or 'false' }}
        {%- elif way == 'equal' -%}
            ({{ values | join(', ') }}) in (select ({{ groups | join(', ') }}) from {{ table }})
        {%- else -%}
            exists (
                select 1 from {{ table }}
                where {{ zip(groups, values) | map('join', ' is not distinct from ') | join(' and ') }}
            )
        {%- endif -%}
    {%- endset %}
    {% do tidemark._execute('create or replace ' ~ ('' if '.' in table else 'temporary ') ~ 'macro '
        ~ table ~ '(' ~ values | join(', ') ~ ') as (' ~ condition ~ ')') %}
{% endmacro %}
