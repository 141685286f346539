{% macro plan(select=none) %}
    {% if not execute %}
        {{ return([]) }}
    {% elif dbt_version >= '2' %}
        {% do tidemark._fail(none, 'plan needs dbt 1, since in dbt 2 an operation cannot run a model. '
            ~ 'Use `dbt clone`, and build the clone.') %}
    {% endif %}
    {% set rehearsal, reports = tidemark._rehearsal(none if select is none else tidemark._ids_to_plan(select)), [] %}
    {% for id in rehearsal.steps %}
        {% do tidemark._copy_for_rehearsal(rehearsal, id) %}
    {% endfor %}
    {% for id in rehearsal.steps %}
        {% for report in [tidemark._plan_step(rehearsal, id)] | select %}
            {% do tidemark._print_lines(tidemark._plan_lines(report)) %}
            {% do reports.append(report) %}
        {% endfor %}
    {% endfor %}
    {% do tidemark._close_sandbox(rehearsal.sandbox) %}
    {{ return(reports) }}
{% endmacro %}
