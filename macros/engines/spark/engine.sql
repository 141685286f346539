{# Every fragment gives the same with ANSI mode on or off. dbt-spark runs with it off, where a bad cast gives NULL. #}
{% macro spark___engine() %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(cast(conv(substr(row_hash, 1, 16), 16, -10) as decimal(28, 0))) as string) as high,
            cast(sum(cast(conv(substr(row_hash, 17, 16), 16, -10) as decimal(28, 0))) as string) as low
        from (select md5({0}) as row_hash from {1}) as hashed
    {% endset %}
    {% set from_micros = "(timestamp_ntz '1970-01-01 00:00:00' + ({0}) * interval '0.000001' second)" %}
    {% set members = "from_json({0}, 'map<string, string>')" %}

    {#
        Spark's functions of time go through the connection's zone, in which some times come twice, or never. So these
        fragments go through microseconds, or text.
        insert         A plain insert must name every column of an Iceberg table.
        insert_check   Without a `when matched`, a merge becomes a plain insert. Iceberg then checks nothing, and
                       otherwise only the rows that `on` can match.
        drop_table     Without `purge`, the table's files would stay for ever.
    #}
    {{ return(dict(tidemark._iceberg(), **{
        'name': 'spark',
        'types': {
            'text': 'string', 'integer': 'bigint', 'timestamp': 'timestamp_ntz', 'zoned': 'timestamp_ltz',
            'timestamp with time zone': 'timestamp_ltz', 'real': 'float', 'double precision': 'double',
            'bytea': 'binary', 'time': 'string', 'uuid': 'string',
        },
        'standard_types': {
            'string': 'text', 'int': 'integer', 'float': 'real', 'binary': 'bytea', '(array|map|struct)<.*': 'array()',
            'timestamp_ntz': 'timestamp', 'timestamp_ltz': 'timestamp with time zone',
        },
        'quote': '`',
        'snapshot_config': {'file_format': 'iceberg'},
        'group_mark': '$',
        'repeats_ctes': true,

        'string': tidemark._spark_string,
        'clock': from_micros.format('unix_micros(current_timestamp())'),
        'time_text': {
            'date': 'cast({0} as string)',
            'timestamp': "(rpad(regexp_replace(cast(cast({0} as timestamp_ntz) as string), ' ([0-9:]+)[.]?', 'T$1.'), "
                ~ "26, '0') || 'Z')",
        },
        'with_zone': "cast(cast(cast({0} as timestamp_ntz) as string) || 'Z' as timestamp_ltz)",
        'without_zone': from_micros.format('unix_micros({0})'),
        'is_zoned': "typeof({0}) = 'timestamp'",
        'sign_of_zero': 'cast({0} as string)',
        'contains': 'contains({0}, {1})',
        'row_number': 'cast(row_number() over (order by 0) as bigint)',
        'number_as_text': tidemark._spark_number_as_text,
        'other_as_text': tidemark._spark_other_as_text,
        'strict_cast': tidemark._spark_strict_cast,
        'try_cast': tidemark._spark_try_cast,
        'matches': 'regexp_like({0}, {1})',
        'matched': 'regexp_extract({0}, {1}, 0)',
        'pattern_end': '\\z',
        'hash_sums': hash_sums,
        'joined': 'case when count({0}) > 0 then '
            ~ 'array_join(sort_array(collect_list(struct({1}, {0} as _tidemark_text)))._tidemark_text, {2}) end',

        'json_string': tidemark._spark_json,
        'json_of_nested': tidemark._spark_json_of_nested,
        'json_element': "get(from_json({0}, 'array<string>'), {1})",
        'json_members': 'select {2}_tidemark_name, _tidemark_member from {1} '
            ~ 'lateral view explode(' ~ members ~ ') members as _tidemark_name, _tidemark_member',
        'json_member': 'try_element_at(' ~ members ~ ', {1})',
        'as_json': tidemark._spark_json_object,
        'json_field': tidemark._spark_json_field,
        'json_has': 'coalesce(map_contains_key({0}, {1}), false)',
        'from_epoch_micros': from_micros.format('cast({0} as bigint)'),
        'base64_as_hex': 'hex(unbase64({0}))',
        'signed_128': tidemark._spark_signed_128,

        'each_text': 'select explode(array({0})) as _tidemark_text from {1}',
        'catalog': tidemark._spark_catalog,
        'tables': tidemark._spark_tables,
        'view_query': tidemark._spark_view_query,
        'work_table': 'create or replace table {0} as\n{1}',
        'rename': tidemark._spark_rename,
        'drop_table': 'drop table if exists {0} purge',
        'insert': 'merge into {0} as stored\nusing (select * from (\n{2}\n) as added ({1})) as added on false\n'
            ~ 'when not matched then insert ({1}) values ({1})',
        'insert_check': 'on {0}\nwhen matched and false then delete',
        'table_properties': tidemark._spark_table_properties,
        'widen': 'alter table {0} alter column {1} type {2}',
        'purge': "call system.rewrite_data_files(table => '{0}', options => map('delete-file-threshold', '1'));\n"
            ~ "call system.expire_snapshots('{0}');",
        'unpurged': 'the files that failed writes have left behind',

        'begin': tidemark._spark_begin,
        'describe': tidemark._spark_describe,
        'table_names': tidemark._spark_table_names,
        'storable': tidemark._spark_storable,
    })) }}
{% endmacro %}
