{# DuckDB, which lists every name in upper case, and knows its types by other names. #}
{% macro duckdb___engine() %}
    {{ return(dict(
        tidemark.duckdb___engine(),
        folds_to_upper=true,
        types={'text': 'string', 'integer': 'int64', 'boolean': 'bool', 'timestamp': 'datetime', 'zoned': 'timestamptz'},
        standard_types={
            'string': 'text', 'int64': 'bigint', 'bool': 'boolean', 'datetime': 'timestamp',
            'timestamptz': 'timestamp with time zone', 'dec\\((.*)\\)': 'decimal(\\1)',
        },
        decimal='DEC({0},{1})',
        catalog=user.respelled_catalog,
        describe=user.respelled_description,
        describe_with=false
    )) }}
{% endmacro %}


{% macro respelled_catalog(relations) %}
    select table_name, {{ user.respelled() }} from ({{ tidemark._duckdb_catalog(relations) }}) as listed
{% endmacro %}


{% macro respelled_description(sql) %}
    {{ return(tidemark._rows(
        'select ' ~ user.respelled() ~ ' from (select column_name, column_type as data_type from (describe ' ~ sql ~ '\n))'
    )) }}
{% endmacro %}


{% macro respelled() %}
    upper(column_name) as column_name,
    case data_type
        when 'VARCHAR' then 'STRING'
        when 'BIGINT' then 'INT64'
        when 'BOOLEAN' then 'BOOL'
        when 'TIMESTAMP' then 'DATETIME'
        when 'TIMESTAMP WITH TIME ZONE' then 'TIMESTAMPTZ'
        else replace(data_type, 'DECIMAL', 'DEC')
    end as data_type
{% endmacro %}
