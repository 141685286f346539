{# A model with the ephemeral ones that are compiled into it. #}
{% macro _inlined(node) %}
    {% set nodes = [node] %}
    {% for id in node.depends_on.nodes if id in graph.nodes and graph.nodes[id].config.materialized == 'ephemeral' %}
        {% do nodes.extend(tidemark._inlined(graph.nodes[id])) %}
    {% endfor %}
    {{ return(nodes | unique(case_sensitive=true, attribute='unique_id') | list) }}
{% endmacro %}


{# The nodes and sources whose relations its SQL reads. #}
{% macro _parents(node) %}
    {% set parents = [] %}
    {% for id in tidemark._inlined(node) | map(attribute='depends_on.nodes') | sum(start=[]) | unique(
        case_sensitive=true
    ) %}
        {% do parents.append(graph.nodes.get(id) or graph.sources.get(id)) %}
    {% endfor %}
    {{ return(parents | select | rejectattr('config.materialized', 'equalto', 'ephemeral') | list) }}
{% endmacro %}


{# The code that a model's rows come from: its own, and that of the ephemeral models and users' macros in it. #}
{% macro _logic(node) %}
    {% set nodes, macros = tidemark._inlined(node), [] %}
    {% for model_node in nodes %}
        {% for package, name in modules.re.findall('(?:(\\w+)[.])?(\\w+)\\s*[(]', model_node.raw_code) | unique %}
            {% set found = (context.get(package or model_node.package_name) or {})[name] or context.get(name) %}
            {% do macros.append(found.macro) if found and found.macro and found.macro not in macros %}
        {% endfor %}
    {% endfor %}

    {% set code = nodes | map(attribute='raw_code') | list %}
    {# The list grows as the loop walks it. #}
    {% for macro in macros if macro.package_name not in ('tidemark', 'dbt') and macro.package_name in context %}
        {% do code.append(macro.macro_sql) %}
        {% for id in macro.depends_on.macros %}
            {% set found = (context.get(id.split('.')[1]) or {})[id.split('.')[2]] %}
            {% do macros.append(found.macro) if found and found.macro not in macros %}
        {% endfor %}
    {% endfor %}
    {{ return(code) }}
{% endmacro %}


{# The model's checksum; with more code than its own, a digest of that and the rest. #}
{% macro _version_of_logic(node) %}
    {% if dbt_version >= '2' and tidemark._calls_macros_of_users(node) %}
        {{ return(tidemark._version_by_query(node)) }}
    {% endif %}
    {% set own, others = tidemark._checksum(node), tidemark._logic(node)[1:] %}
    {{ return(local_md5(tidemark._json([own] + others | sort)) if others else own) }}
{% endmacro %}


{# As dbt 1 makes it. dbt 2 makes another, by which every model would seem to have changed. #}
{% macro _checksum(node) %}
    {% if dbt_version < '2' or not execute %}
        {{ return(node.checksum.checksum) }}
    {% endif %}
    {{ return(tidemark._value(
        'select ' ~ tidemark._sql('sha256', tidemark._literal(node.raw_code)), "Digest the model's code."
    )) }}
{% endmacro %}


{% macro _calls_macros_of_users(node) %}
    {% for id in tidemark._inlined(node) | map(attribute='depends_on.macros') | sum(start=[])
        if id.split('.')[1] not in ('tidemark', 'dbt', 'dbt_' ~ tidemark._engine().name) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# dbt 2 does not show a macro's code, so a change shows only in the compiled SQL, which only the model's run has. #}
{% macro _version_by_query(node) %}
    {% if model and model.unique_id == node.unique_id and model.compiled_code %}
        {{ return(local_md5(node.raw_code ~ model.compiled_code)) }}
    {% endif %}
    {% set saved = tidemark._beside(tidemark._relation_of(node), '__query', prefix='_') %}
    {{ return(
        execute and tidemark._columns_of(saved) and tidemark._value('select transform_version from ' ~ saved)
        or tidemark._checksum(node)
    ) }}
{% endmacro %}
