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


{# The views and ephemeral models through which a model reads what is stored. #}
{% macro _unstored_above(node) %}
    {% set unstored = ['view', 'ephemeral'] %}
    {{ return(tidemark._walk(node, tidemark._dependencies, through=unstored)
        | selectattr('resource_type', 'equalto', 'model') | selectattr('config.materialized', 'in', unstored)
        | sort(attribute='unique_id') | list) }}
{% endmacro %}


{#
    The version of a model's logic, which is the same under every version of dbt: a digest of its code and of that
    above it, and then one of its compiled `sql`, in which its macros and variables show. Only a run has that.
#}
{% macro _version_of_logic(node, sql=none) %}
    {% set code = ([node] + tidemark._unstored_above(node)) | map(attribute='raw_code') | map('trim') | join('\n') %}
    {{ return(local_md5(code)[:6] ~ '-' ~ (tidemark._plain_query(node, sql).digest if sql else '')) }}
{% endmacro %}


{# The stream under the logic of its compiled `sql`. A version that the user has given stays. #}
{% macro _under_logic(stream, sql) %}
    {{ return(tidemark._under_version(stream, tidemark._version_of_logic(stream.node, sql))) }}
{% endmacro %}


{% macro _under_version(stream, version) %}
    {% set is_given = stream.settings.transform_version != stream.logic %}
    {% set settings = stream.settings if is_given else dict(stream.settings, transform_version=version) %}
    {{ return(dict(stream, logic=version, settings=settings)) }}
{% endmacro %}


{# An operation cannot compile the model, so it goes by the last run, if the code is still the same. #}
{% macro _as_it_last_ran(stream) %}
    {% set ran = stream.is_query_saved and tidemark._value(
        'select transform_version from ' ~ stream.saved_query, 'Read the version that ran last.'
    ) %}
    {{ return(tidemark._under_version(stream, ran) if ran and ran.startswith(stream.logic) else stream) }}
{% endmacro %}
