{# The same as in dbt_project.yml, which a macro cannot read. #}
{% macro _release() %}
    {{ return('0.3.0') }}
{% endmacro %}


{# It differs for each commit of the package; on dbt 2, which shows no macro's code, for each release. #}
{% macro _digest_of_package() %}
    {% if dbt_version < '2' and '_tidemark_code' not in graph %}
        {% set code = tidemark.values() | map(attribute='macro.macro_sql') | sort(case_sensitive=true) | join %}
        {% do graph.update({'_tidemark_code': local_md5(code)}) %}
    {% endif %}
    {{ return(graph.get('_tidemark_code') or tidemark._release()) }}
{% endmacro %}
