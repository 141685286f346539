{# The sources above a node, however far. #}
{% macro _upstream_sources(node) %}
    {% set sources = [] %}
    {% for id in node.depends_on.get('nodes', []) %}
        {% do sources.extend([graph.sources[id]] if id in graph.sources
            else tidemark._upstream_sources(graph.nodes[id]) if id in graph.nodes else []) %}
    {% endfor %}
    {{ return(sources | unique(case_sensitive=true, attribute='unique_id') | list) }}
{% endmacro %}


{# The models and snapshots below a node that keep rows of their own. The search ends at those in `reached`. #}
{% macro _stored_below(parent, reached, only_nearest=false) %}
    {% set found = [] %}
    {% for node in tidemark._children(parent) if node.unique_id not in reached %}
        {% set is_stored = node.config.materialized not in ('view', 'ephemeral') %}
        {% do found.append(node) if is_stored %}
        {% set seen = reached + found | map(attribute='unique_id') | list %}
        {% do found.extend(tidemark._stored_below(node, seen, only_nearest)) if not (is_stored and only_nearest) %}
    {% endfor %}
    {{ return(found | unique(case_sensitive=true, attribute='unique_id') | list) }}
{% endmacro %}
