{% macro plan(select=none) %}
    {% if not execute %}
        {{ return([]) }}
    {% endif %}
    {% set nodes, reports = tidemark._stream_nodes() if select is none else [], [] %}
    {% for name in ([select] if select is string else select or []) %}
        {% do nodes.append(tidemark._stream_node(name | string)) %}
    {% endfor %}

    {% for node in nodes | sort(attribute='unique_id') %}
        {% set report = tidemark._compared_with_stored(node) %}
        {% do tidemark._print_lines([report.name ~ ' ' ~ report.verdict ~ ': ' ~ report.detail]
            + (['  Next: ' ~ report.command] if report.command else [])) %}
        {% do reports.append(report) %}
    {% endfor %}
    {% do tidemark._print_lines(['This compares only settings and columns, and reads the models above as they are '
        ~ 'stored. The command `tidemark plan` also foresees holds, by a run on copies.']) %}
    {{ return(reports) }}
{% endmacro %}
