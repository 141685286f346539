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


{% macro _version_of_logic(node) %}
    {{ return(tidemark._version_on_dbt_2(node) if dbt_version >= '2' and execute
        else tidemark._version_from(node, node.checksum.checksum)) }}
{% endmacro %}


{# The model's checksum; with more code than its own, a digest of that and the rest. #}
{% macro _version_from(node, checksum) %}
    {% set others = tidemark._logic(node)[1:] %}
    {{ return(local_md5(tidemark._json([checksum] + others | sort)) if others else checksum) }}
{% endmacro %}


{#
    It agrees with the dbt 1 that shares the warehouse, or every model would seem to have changed. The checksum of
    dbt 2 is that of 1.12, and not of 1.11. It does not show a macro's code, so a change there shows only in the
    compiled SQL, which only the model's own run has.
#}
{% macro _version_on_dbt_2(node) %}
    {% set table = tidemark._beside(tidemark._relation_of(node), '__query', prefix='_') %}
    {% set saved = tidemark._columns_of(table) and tidemark._row('select * from ' ~ table) or {} %}
    {% if tidemark._calls_macros_of_users(node) %}
        {% set is_running = model and model.unique_id == node.unique_id and model.compiled_code %}
        {% set sql = tidemark._file_marker(node) ~ model.compiled_code if is_running else '' %}
        {% set last = modules.re.sub('/[*] tidemark:code [^*]*[*]/', '', saved.get('query', '')) %}
        {{ return(
            saved.transform_version if saved and (not is_running or tidemark._is_same_but_for_stamps(sql, last))
            else local_md5(sql.split() | join(' '))
        ) }}
    {% elif saved.get('transform_version') == tidemark._version_from(node, node.checksum.checksum) %}
        {{ return(saved.transform_version) }}
    {% endif %}
    {{ return(tidemark._version_from(
        node, tidemark._value('select ' ~ tidemark._sql('sha256', tidemark._literal(node.raw_code)))
    )) }}
{% endmacro %}


{# Saved with the query, since a change to config() does not show in the compiled SQL. #}
{% macro _file_marker(node) %}
    {{ return(
        tidemark._marker('file', {'digest': local_md5(node.raw_code)}) ~ '\n'
        if tidemark._calls_macros_of_users(node) else ''
    ) }}
{% endmacro %}


{# Whether `sql` differs from `last` only in spaces, and where it has this run's start or id. #}
{% macro _is_same_but_for_stamps(sql, last) %}
    {% set stamp = '([0-9-]{10}[ T][0-9:]{8}(?:[.][0-9]+)?|[0-9a-f]{8}-[0-9a-f-]{27})' %}
    {# `live` is spelled in another way under dbt 1. #}
    {% set is_live = ['_tidemark_deleted is distinct from true', 'not _tidemark_deleted'] %}
    {% set parts = modules.re.split(stamp, sql.split() | join(' ') | replace(*is_live)) %}
    {% set earlier = modules.re.split(stamp, last.split() | join(' ') | replace(*is_live)) %}
    {% for part, was in zip(parts, earlier) if part != was and part != invocation_id | string
        and part.split('.')[0] | replace('T', ' ') != run_started_at.strftime('%Y-%m-%d %H:%M:%S') %}
        {{ return(false) }}
    {% endfor %}
    {{ return(parts | length == earlier | length) }}
{% endmacro %}


{% macro _calls_macros_of_users(node) %}
    {% for id in tidemark._inlined(node) | map(attribute='depends_on.macros') | sum(start=[])
        if id.split('.')[1] not in ('tidemark', 'dbt', 'dbt_' ~ tidemark._engine().name) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
