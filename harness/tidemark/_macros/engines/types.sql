{# Whether the column keeps every value of `type` as it is. #}
{% macro _land_fits(type, column) %}
    {% if type == 'text' or column.kind == 'text' %}
        {{ return(column.kind == 'text' and type != 'bytea') }}
    {% endif %}
    {% set stored = column.standard | replace('numeric', 'decimal') | replace(' without time zone', '') %}
    {% set stored = {'double': 'double precision', 'float': 'real', 'blob': 'bytea'}.get(stored, stored) %}
    {% set stored = stored | replace(', ', ',') %}
    {% if type.startswith('decimal') and stored.startswith('decimal(38,') %}
        {{ return(type[11:-1] | int <= stored[11:-1] | int) }}
    {% endif %}
    {{ return(stored in (type, tidemark._type(type))) }}
{% endmacro %}
