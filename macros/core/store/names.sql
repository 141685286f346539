{# Which node a name or a ref() means, and what to call it. Packages may share a name, and a model may have versions. #}

{% macro _stream_nodes() %}
    {{ return(graph.nodes.values() | selectattr('config.materialized', 'equalto', 'incremental_versioned') | list) }}
{% endmacro %}


{# Those of `nodes` that answer to [PACKAGE.]NAME[.vVERSION], or to an id. No version means the latest. #}
{% macro _nodes_called(name, nodes) %}
    {% set found = [] %}
    {% for node in nodes if node.name in name %}
        {% set own = [node.unique_id.split('.', 2)[2]]
            + ([node.name] if node.get('version') | string == node.get('latest_version') | string else []) %}
        {% do found.append(node)
            if name == node.unique_id or name in own or name.removeprefix(node.package_name ~ '.') in own %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# The shortest name that means none of `nodes` but this one. #}
{% macro _name_among(node, nodes) %}
    {% for name in [node.unique_id.split('.', 2)[2], node.unique_id.split('.', 1)[1]]
        if tidemark._nodes_called(name, nodes) | length < 2 %}
        {{ return(name) }}
    {% endfor %}
    {{ return(node.unique_id) }}
{% endmacro %}


{# What to call a model or snapshot downstream: its bare name, unless a namesake or another version has that too. #}
{% macro _reader_name(node) %}
    {% set namesakes = graph.nodes.values() | selectattr('name', 'equalto', node.name) | list %}
    {{ return(tidemark._name_among(node, namesakes) if namesakes | length > 1 else node.name) }}
{% endmacro %}


{# What selects this node in dbt, and none of its name in another package. #}
{% macro _selector(node) %}
    {% set elsewhere = graph.nodes.values()
        | selectattr('name', 'equalto', node.name) | rejectattr('package_name', 'equalto', node.package_name) | list %}
    {{ return(('package:' ~ node.package_name ~ ',' if elsewhere else '') ~ node.unique_id.split('.', 2)[2]) }}
{% endmacro %}


{# The stream's node. With `selected`, a list of ids, it must be one of those. #}
{% macro _stream_node(name, selected=none) %}
    {% set streams = tidemark._stream_nodes() %}
    {% set called = tidemark._nodes_called(name, streams) %}
    {% set found = called if selected is none else (
        called | selectattr('unique_id', 'in', selected) | list
        or streams | selectattr('name', 'equalto', name) | selectattr('unique_id', 'in', selected) | list
    ) %}
    {% if found | length == 1 %}
        {{ return(found[0]) }}
    {% endif %}

    {% set names = [] %}
    {% for node in found or streams %}
        {% do names.append(tidemark._name_among(node, streams)) %}
    {% endfor %}
    {% do tidemark._fail(none, "'" ~ name ~ "' " ~ (
        'is the name of several streams. Give one of: ' ~ names | sort | join(', ') ~ '.' if found
        else 'is not among the selected streams. Change the selection, or leave it out.' if called
        else "is not a model with materialized='incremental_versioned'."
            ~ (tidemark._suggestion(name, names) or ' Streams: ' ~ (names | sort | join(', ') or 'none') ~ '.')
    )) %}
{% endmacro %}


{#
    The node behind a ref(), or none. Under --defer the ref() lies in another schema than the node says, and then the
    caller's own dependencies tell namesakes apart.
#}
{% macro _node_behind(relation) %}
    {% set left = namespace(nodes=graph.nodes.values() | selectattr('alias', 'equalto', relation.identifier) | list) %}
    {% for field, values in [
        ('schema', [relation.schema]),
        ('database', [relation.database]),
        ('unique_id', model.depends_on.get('nodes', []) if model and model.depends_on else []),
        ('defer_relation.schema', [relation.schema]),
    ] if left.nodes | length > 1 %}
        {% set left.nodes = left.nodes | selectattr(field.split('.')[0]) | selectattr(field, 'in', values) | list
            or left.nodes %}
    {% endfor %}
    {% if left.nodes | length > 1 %}
        {% do tidemark._fail(none, relation ~ ' may be any of ' ~ left.nodes | map(attribute='unique_id') | join(', ')
            ~ '. Give it as a ref(), or give those models different aliases.') %}
    {% endif %}
    {{ return(tidemark._first(left.nodes)) }}
{% endmacro %}
