{# What lies above and below a node in dbt's graph. #}

{#
    The nodes that `next(node)` leads to from `start`, however far, each once and in the order in which they are met.
    The walk goes on only `through` the given materializations, if any, and never enters the ids to `skip`.
    With `farthest_first`, each node comes after all that it leads to.
#}
{% macro _walk(start, next, through=none, skip=[], farthest_first=false) %}
    {% set seen, met, left, waiting = {}, [], [], [(start, false)] %}
    {# Jinja has no while, and a macro that calls itself fails at a depth of about a hundred. #}
    {% for step in range(100000) %}
        {% if not waiting %}
            {{ return(left[:-1] if farthest_first else met[1:]) }}
        {% endif %}
        {% set node, is_left = waiting.pop() %}
        {% if is_left %}
            {% do left.append(node) %}
        {% elif node.unique_id not in seen %}
            {% do seen.update({node.unique_id: true}) %}
            {% do met.append(node) %}
            {% do waiting.append((node, true)) %}
            {% set goes_on = met | length == 1 or through is none or node.config.materialized in through %}
            {% for other in (next(node) if goes_on else []) | reverse if other.unique_id not in skip %}
                {% do waiting.append((other, false)) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do tidemark._fail(start.name, 'its lineage has too many links to follow.') %}
{% endmacro %}


{# The nodes and sources that a node names. #}
{% macro _dependencies(node) %}
    {% set found = [] %}
    {% for id in (node.get('depends_on') or {}).get('nodes', []) %}
        {% do found.append(graph.nodes.get(id) or graph.sources.get(id)) %}
    {% endfor %}
    {{ return(found | select | list) }}
{% endmacro %}


{# The nodes and sources whose relations its SQL reads. #}
{% macro _parents(node) %}
    {{ return(tidemark._walk(node, tidemark._dependencies, through=['ephemeral'])
        | rejectattr('config.materialized', 'equalto', 'ephemeral') | list) }}
{% endmacro %}


{# A model with the ephemeral ones that are compiled into it. #}
{% macro _inlined(node) %}
    {{ return([node] + tidemark._walk(node, tidemark._dependencies, through=['ephemeral'])
        | selectattr('config.materialized', 'equalto', 'ephemeral') | list) }}
{% endmacro %}


{# The sources above a node, however far, but not by way of the ids to `skip`. #}
{% macro _upstream_sources(node, skip=[]) %}
    {{ return(tidemark._walk(node, tidemark._dependencies, skip=skip)
        | selectattr('resource_type', 'equalto', 'source') | list) }}
{% endmacro %}


{# The models and snapshots that name a node. The graph is read once, and not for each node of a walk. #}
{% macro _children(parent) %}
    {% set below, children = tidemark._memory().setdefault('_tidemark_children', {}), [] %}
    {% for node in ([] if below else graph.nodes.values()) if node.resource_type in ('model', 'snapshot') %}
        {% for id in node.depends_on.nodes | unique(case_sensitive=true) %}
            {% do below.update({id: below.get(id, []) + [node.unique_id]}) %}
        {% endfor %}
    {% endfor %}
    {% for id in below.get(parent.unique_id, []) %}
        {% do children.append(graph.nodes[id]) %}
    {% endfor %}
    {{ return(children | sort(attribute='name')) }}
{% endmacro %}


{# The models and snapshots whose SQL reads a node, through ephemeral models too. #}
{% macro _readers(parent) %}
    {{ return(tidemark._walk(parent, tidemark._children, through=['ephemeral'])
        | rejectattr('config.materialized', 'equalto', 'ephemeral') | list) }}
{% endmacro %}


{# The models and snapshots below a node that keep rows of their own. The search ends at those in `reached`. #}
{% macro _stored_below(parent, reached, only_nearest=false) %}
    {% set unstored = ['view', 'ephemeral'] %}
    {{ return(tidemark._walk(parent, tidemark._children, through=unstored if only_nearest else none, skip=reached)
        | rejectattr('config.materialized', 'in', unstored) | list) }}
{% endmacro %}


{% macro _is_follower(node) %}
    {% set hooks = node.config.get('post-hook') or node.config.get('post_hook') %}
    {{ return('._record_progress(' in hooks | string) }}
{% endmacro %}
