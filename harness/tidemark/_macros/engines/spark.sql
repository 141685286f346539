{# Spark looks for a schema by itself before it asks for the right to create it, so `schemata` need list none. #}
{% macro spark___command_engine() %}
    {{ return({
        'schemata': "(select '' as catalog_name, '' as schema_name) as schemata",
        'reserved_columns': ['_file', '_pos', '_deleted', '_spec_id', '_partition'],
        'text_rows': "(select explode(from_json(cast(unbase64({0}) as string), 'array<array<string>>', "
            ~ "map('mode', 'failfast'))) as item) as items",
        'text_in_row': 'item[{0}]',
        'from_hex': 'unhex({0})',
        'empty_schema': tidemark._spark_empty_schema,
    }) }}
{% endmacro %}


{# Iceberg ignores `drop schema ... cascade`. #}
{% macro _spark_empty_schema(schema) %}
    {% for kind, drop in {'views': 'drop view {0}', 'tables': tidemark._engine().drop_table}.items()
        if tidemark._spark_has_schema(schema.schema) %}
        {% for name in tidemark._spark_listed(kind, schema.schema) %}
            {% do tidemark._execute(drop.format(schema ~ '.' ~ tidemark._quote(name))) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
