{# Where the command records its runs. #}
{% macro _receipts_table() %}
    {{ return(tidemark._relation_of({
        'database': target.database, 'schema': target.schema, 'alias': 'tidemark_receipts',
    })) }}
{% endmacro %}
