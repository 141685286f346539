{# The same as in dbt_project.yml, which a macro cannot read. #}
{% macro _release() %}
    {{ return('0.3.0') }}
{% endmacro %}
