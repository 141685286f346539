{% macro trino___engine() %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(cast(from_big_endian_64(substr(row_hash, 1, 8)) as decimal(38, 0))) as varchar) as high,
            cast(sum(cast(from_big_endian_64(substr(row_hash, 9, 8)) as decimal(38, 0))) as varchar) as low
        from (select md5(to_utf8({0})) as row_hash from {1}) as hashed
    {% endset %}
    {% set members = 'transform_values(cast(json_parse({0}) as map(varchar, json)), '
        ~ "(_key, _value) -> coalesce(json_extract_scalar(_value, '$'), json_format(_value)))" %}

    {#
        with_zone      `at time zone` would take it for a time in the connection's zone.
        pattern_end    `$` alone also matches before a last line feed.
        as_json        Its functions read text as it is, whereas parsing that would respell its numbers.
    #}
    {{ return(dict(tidemark._iceberg(), **{
        'name': 'trino',
        'types': {
            'text': 'varchar', 'integer': 'bigint', 'bytea': 'varbinary', 'time': 'time(6)',
            'timestamp': 'timestamp(6)', 'zoned': 'timestamp(6) with time zone',
            'timestamp with time zone': 'timestamp(6) with time zone',
        },
        'group_mark': '$',
        'hashes_null_safe_joins': false,
        'repeats_ctes': true,

        'string': tidemark._trino_string,
        'clock': "cast((current_timestamp(6) at time zone 'UTC') as timestamp(6))",
        'time_text': {'date': 'cast({0} as varchar)', 'timestamp': "(to_iso8601(cast({0} as timestamp(6))) || 'Z')"},
        'parsable_time': "regexp_replace(cast({0} as varchar), '(?<=[0-9])T', ' ')",
        'with_zone': "with_timezone({0}, 'UTC')",
        'other_as_text': tidemark._trino_other_as_text,
        'try_cast': tidemark._trino_try_cast,
        'matches': 'regexp_like({0}, {1})',
        'pattern_end': '$(?!\n)',
        'md5': 'lower(to_hex(md5(to_utf8({0}))))',
        'hash_sums': hash_sums,
        'row_hash': tidemark._trino_row_hash,
        'joined': 'array_join(array_agg({0} order by {1}) filter (where {0} is not null), {2})',

        'json_string': 'json_format(cast({0} as json))',
        'json_of_nested': tidemark._trino_json_of_nested,
        'json_element': "json_extract_scalar({0}, '$[{1}]')",
        'json_members': 'select {2}_tidemark_name, _tidemark_member from {1} '
            ~ 'cross join unnest(' ~ members ~ ') as members (_tidemark_name, _tidemark_member)',
        'json_member': 'element_at(' ~ members ~ ', {1})',
        'as_json': '{0}',
        'json_field': "coalesce(json_extract_scalar({0}, {1}), nullif(json_format(json_extract({0}, {1})), 'null'))",
        'json_has': '(json_extract({0}, {1}) is not null)',
        'json_name': tidemark._trino_json_path,
        'from_epoch_micros':
            "cast((from_unixtime_nanos(cast({0} as decimal(25, 0)) * 1000) at time zone 'UTC') as timestamp(6))",
        'base64_as_hex': 'to_hex(from_base64({0}))',
        'signed_128': tidemark._trino_signed_128,

        'row_after': 'offset {0} limit 1',
        'catalog': tidemark._trino_catalog,
        'view_query': tidemark._trino_view_query,
        'work_table': 'drop table if exists {0};\ncreate table {0} as\n{1}',
        'table_properties': tidemark._trino_table_properties,
        'repartition': tidemark._trino_repartition,
        'purge': "alter table {0} execute optimize;\nalter table {0} execute expire_snapshots;\n"
            ~ 'alter table {0} execute remove_orphan_files;',
        'describe': tidemark._trino_describe,
        'table_names': tidemark._trino_table_names,
        'storable': tidemark._trino_storable,
    })) }}
{% endmacro %}
