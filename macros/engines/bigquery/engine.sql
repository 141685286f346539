{# A preview, written from BigQuery's documentation. docs/engines/previews.md says what has been checked. #}
{% macro bigquery___engine() %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(cast(cast('0x' || substr(row_hash, 1, 15) as int64) as bignumeric)) as string) as high,
            cast(sum(cast(cast('0x' || substr(row_hash, 17, 15) as int64) as bignumeric)) as string) as low
        from (select to_hex(md5({0})) as row_hash from {1}) as hashed
    {% endset %}

    {#
        types             In upper case, so that its TIMESTAMP, which has a zone, is not taken for Tidemark's own name.
        session           The default zone's offsets in a winter and in a summer.
        null_safe_equal   A correlated subquery needs a plain equality.
        json_has          In text, a JSON null cannot be told from a missing field.
        work_table        It expires, in case no later run sweeps it away.
    #}
    {{ return(dict(tidemark._warehouse(), **{
        'name': 'bigquery',
        'types': {
            'text': 'STRING', 'integer': 'INT64', 'boolean': 'BOOL', 'timestamp': 'DATETIME', 'zoned': 'TIMESTAMP',
            'timestamp with time zone': 'TIMESTAMP', 'real': 'FLOAT64', 'double precision': 'FLOAT64',
            'bytea': 'BYTES', 'uuid': 'STRING',
        },
        'standard_types': {
            'string': 'text', 'int64': 'bigint', 'bool': 'boolean', 'float64': 'double', 'bytes': 'bytea',
            'datetime': 'timestamp', 'timestamp': 'timestamp with time zone',
            'numeric': 'decimal(38,9)', 'bignumeric': 'decimal(76,38)', '(array|struct|range).*|geography': 'array()',
        },
        'quote': '`',
        'longest_name': 1024,
        'most_added_columns': 1500,
        'reading_privileges': [
            'roles/bigquery.dataViewer', 'roles/bigquery.dataEditor', 'roles/bigquery.dataOwner',
            'roles/bigquery.admin',
        ],

        'clock': "current_datetime('UTC')",
        'session': "(format_timestamp('%z', timestamp_seconds(1705000000)) "
            ~ "|| format_timestamp('%z', timestamp_seconds(1720000000)))",
        'time_text': {
            'date': 'cast({0} as string)',
            'timestamp': "format_datetime('%E4Y-%m-%dT%H:%M:%E6SZ', cast({0} as datetime))",
        },
        'with_zone': "timestamp(cast({0} as datetime), 'UTC')",
        'without_zone': "datetime({0}, 'UTC')",
        'is_zoned': "typeof({0}) = 'TIMESTAMP'",
        'later': tidemark._bigquery_later,
        'hours_later': 'datetime_add({0}, interval {1} hour)',
        'decimal': tidemark._bigquery_decimal,
        'other_as_text': tidemark._bigquery_other_as_text,
        'null_safe_equal': 'to_json_string({0}) = to_json_string({1})',
        'try_cast': tidemark._bigquery_try_cast,
        'matches': 'regexp_contains({0}, {1})',
        'md5': 'to_hex(md5({0}))',
        'hash_sums': hash_sums,

        'json_string': "nullif(to_json_string({0}), 'null')",
        'json_of_nested': tidemark._bigquery_json_of_nested,
        'json_element': "json_value({0}, '$[{1}]')",
        'json_members': tidemark._bigquery_json_members,
        'as_json': '{0}',
        'json_field': "coalesce(json_value({0}, {1}), nullif(json_query({0}, {1}), 'null'))",
        'json_has': "(json_query(safe.parse_json({0}, wide_number_mode => 'round'), {1}) is not null)",
        'json_name': tidemark._bigquery_json_path,
        'from_epoch_micros': "datetime(timestamp_micros(cast({0} as int64)), 'UTC')",
        'base64_as_hex': 'to_hex(from_base64({0}))',
        'signed_128': tidemark._bigquery_signed_128,

        'lock': tidemark._bigquery_lock,
        'script': 'begin transaction\n;\n{0}\n;\ncommit transaction',
        'fail_unless': 'assert {0} as {1}',
        'literal_rows': tidemark._bigquery_literal_rows,
        'each_text': 'select _tidemark_each as _tidemark_text from {1} cross join unnest([{0}]) as _tidemark_each',
        'catalog': tidemark._bigquery_catalog,
        'tables': tidemark._bigquery_tables,
        'made_after': tidemark._bigquery_made_after,
        'view_query': tidemark._bigquery_clone_query,
        'view_text': tidemark._bigquery_view_text,
        'work_table': 'create or replace table {0}\n'
            ~ 'options (expiration_timestamp = timestamp_add(current_timestamp(), interval 3 day)) as\n{1}',
        'rename': 'alter table {0} rename to `{1.identifier}`',
        'table_properties': tidemark._bigquery_table_properties,
        'unpurged': "BigQuery's time travel and fail-safe storage, for up to 14 days",

        'describe': tidemark._bigquery_describe,
        'storable': tidemark._bigquery_storable,
        'table_names': tidemark._bigquery_table_names,
        'create_like': tidemark._bigquery_create_like,
        'require_renamable': tidemark._bigquery_require_renamable,
    })) }}
{% endmacro %}


{# Of two transactions that update one table, BigQuery cancels one. An update of no row would not count. #}
{% macro _bigquery_lock(name, shared, owner) %}
    {% set lock = tidemark._lock_table(owner) %}
    {{ return('update ' ~ lock ~ ' set turn = turn + 1 where true\n;\n' ~ tidemark._sql(
        'fail_unless',
        'exists (select 1 from ' ~ lock ~ ')',
        tidemark._literal('tidemark: ' ~ lock ~ ' has lost its row. Drop it, and run again.')
    )) }}
{% endmacro %}
