{% macro trino___command_engine() %}
    {{ return({
        'schemata': tidemark._trino_schemata,
        'text_rows': 'unnest(cast(json_parse({0}) as array(array(varchar)))) as items (item)',
        'text_in_row': 'item[{0} + 1]',
        'from_hex': 'from_hex({0})',
    }) }}
{% endmacro %}


{% macro _trino_schemata(relation) %}
    {{ return(tidemark._quote(relation.database) ~ '.information_schema.schemata') }}
{% endmacro %}
