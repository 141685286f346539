{# A preview, written from Snowflake's documentation. docs/engines/snowflake.md says what has been checked. #}
{% macro snowflake___engine() %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(md5_number_upper64(row_text)) as varchar) as high,
            cast(sum(md5_number_lower64(row_text)) as varchar) as low
        from (select {0} as row_text from {1}) as hashed
    {% endset %}
    {% set utc_text = "to_char(cast({0} as timestamp_ntz), 'YYYY-MM-DD\"T\"HH24:MI:SS.FF9')" %}

    {#
        session           Snowflake has no function for its parameters, so this shows what they do.
        time_text         Six decimals, or nine where the time has them.
        null_safe_equal   A correlated subquery needs a plain equality.
    #}
    {{ return(dict(tidemark._warehouse(), **{
        'name': 'snowflake',
        'types': {
            'text': 'VARCHAR', 'integer': 'BIGINT', 'timestamp': 'TIMESTAMP_NTZ', 'zoned': 'TIMESTAMP_TZ',
            'timestamp with time zone': 'TIMESTAMP_TZ', 'bytea': 'BINARY', 'uuid': 'VARCHAR', 'json': 'VARIANT',
        },
        'standard_types': {
            'number(.*)': 'decimal\\1', 'float': 'double', 'binary': 'bytea',
            'timestamp_ntz(.*)': 'timestamp\\1', 'timestamp_l?tz(.*)': 'timestamp\\1 with time zone',
            'variant|object|array|geo.*': 'array()',
        },
        'folds_to_upper': true,
        'longest_name': 255,
        'reading_privileges': ['select', 'all', 'all privileges', 'ownership'],

        'clock': 'sysdate()',
        'session': "(to_char(to_timestamp_ltz(1705000000), 'TZHTZM') || to_char(to_timestamp_ltz(1720000000), 'TZHTZM')"
            ~ " || dayofweek(date '2023-01-01') || weekofyear(date '2023-01-01'))",
        'time_text': {
            'date': "to_char({0}, 'YYYY-MM-DD')",
            'timestamp': '(regexp_replace(' ~ utc_text ~ ", '000$', '') || 'Z')",
        },
        'with_zone': 'cast(' ~ utc_text ~ " || '+00:00' as timestamp_tz)",
        'without_zone': "convert_timezone('UTC', {0})",
        'is_zoned': "typeof(to_variant({0})) in ('TIMESTAMP_LTZ', 'TIMESTAMP_TZ')",
        'later': tidemark._snowflake_later,
        'hours_later': 'dateadd(hour, {1}, {0})',
        'contains': 'contains({0}, {1})',
        'row_number': 'row_number() over (order by null)',
        'number_as_text': tidemark._snowflake_number_as_text,
        'other_as_text': tidemark._snowflake_other_as_text,
        'null_safe_equal': 'array_construct({0}) = array_construct({1})',
        'try_cast': tidemark._snowflake_try_cast,
        'matches': tidemark._snowflake_matches,
        'matched': tidemark._snowflake_matched,
        'rewrite_rule': tidemark._snowflake_rewrite_rule,
        'hash_sums': hash_sums,
        'joined': "nullif(listagg({0}, {2}) within group (order by {1}), '')",

        'json_string': 'to_json(to_variant({0}))',
        'json_of_nested': tidemark._snowflake_json_of_nested,
        'json_element': 'cast(get(parse_json({0}), {1}) as varchar)',
        'json_members': 'select {2}members.key as _tidemark_name, cast(members.value as varchar) as _tidemark_member '
            ~ 'from {1}, lateral flatten(input => parse_json({0})) as members',
        'json_member': 'cast(get(parse_json({0}), {1}) as varchar)',
        'as_json': 'try_parse_json({0})',
        'json_field': 'cast(get({0}, {1}) as varchar)',
        'json_has': '(get({0}, {1}) is not null)',
        'from_epoch_micros': 'to_timestamp_ntz(cast({0} as bigint), 6)',
        'base64_as_hex': 'hex_encode(base64_decode_binary({0}))',
        'signed_128': tidemark._snowflake_signed_128,

        'lock': tidemark._snowflake_lock,
        'script': tidemark._snowflake_script,
        'fail_unless': tidemark._snowflake_fail_unless,
        'each_text': 'select cast(texts.value as varchar) as _tidemark_text '
            ~ 'from {1}, lateral flatten(input => array_construct({0})) as texts',
        'catalog': tidemark._snowflake_catalog,
        'tables': tidemark._snowflake_tables,
        'made_after': tidemark._snowflake_made_after,
        'view_text': tidemark._snowflake_view_text,
        'work_table': 'create or replace transient table {0} data_retention_time_in_days = 0 as\n{1}',
        'rename': 'alter table {0} rename to {1}',
        'table_properties': tidemark._snowflake_table_properties,
        'unpurged': "Snowflake's Time Travel, for the table's retention period, and its Fail-safe, for 7 days more",

        'describe': tidemark._snowflake_describe,
        'table_names': tidemark._snowflake_table_names,
        'storable': tidemark._snowflake_storable,
    })) }}
{% endmacro %}
