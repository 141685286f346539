{# An engine that Tidemark does not ship. It calls nothing of DuckDB's engine. `flaws` plants a fault in it. #}
{% macro heron___engine() %}
    {% set flaws = var('flaws', []) %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(md5_number_upper({0})) as varchar) as high,
            cast(sum(md5_number_lower({0})) as varchar) as low
        from {1}
    {% endset %}
    {% set engine = {
        'name': 'heron',
        'commit': tidemark._transactions(),
        'types': {'text': 'varchar', 'integer': 'bigint', 'zoned': 'timestamp with time zone'},
        'longest_name': 255,
        'clock': 'make_timestamp(epoch_us(now()))',
        'time_text': {'date': "strftime({0}, '%Y-%m-%d')", 'timestamp': "strftime({0}, '%Y-%m-%dT%H:%M:%S.%fZ')"},
        'matches': 'regexp_matches({0}, {1})',
        'hash_sums': hash_sums,
        'json_of_nested': 'cast(to_json({0}) as varchar)',
        'from_epoch_micros': 'make_timestamp({0})',
        'base64_as_hex': 'hex(from_base64({0}))',
        'signed_128': 'cast(cast(unhex({0}) as bit) as hugeint)',
        'catalog': PACKAGE.heron_catalog,
        'work_table': 'create or replace temporary table {0} as\n{1}',
        'describe': PACKAGE.heron_describe,
    } %}
    {% do engine.update({'primary_key': ''}) if 'no key' in flaws %}
    {% do engine.commit.update({'commit': PACKAGE.heron_commit_each}) if 'commits each write' in flaws %}
    {% do engine.update({'clok': engine.pop('clock')}) if 'misspelled' in flaws %}
    {{ return(engine) }}
{% endmacro %}


{# The same on an adapter without transactions. It is a preview, and commits by one block, as Snowflake must. #}
{% macro egret___engine() %}
    {% if execute and not var('tidemark_preview', false) %}
        {% do tidemark._fail(none, 'egret is a preview.') %}
    {% endif %}
    {{ return(dict(
        PACKAGE.heron___engine(),
        name='egret',
        commit=tidemark._scripts(),
        script=PACKAGE.egret_script,
        can_alter=PACKAGE.egret_can_alter
    )) }}
{% endmacro %}


{% macro egret_script(statements) %}
    {% set statements = statements | replace('-- Record the batch', 'commit;\nbegin;\n-- Record the batch')
        if 'commits halfway' in var('flaws', []) else statements %}
    {{ return('execute immediate $$\nbegin;\n' ~ statements ~ '\n;\ncommit\n$$') }}
{% endmacro %}


{% macro egret_can_alter(old, new, table) %}
    {{ return(false) }}
{% endmacro %}


{% macro heron_catalog(relations) %}
    select table_name, column_name, data_type
    from information_schema.columns
    where
        table_schema = '{{ relations[0].schema }}'
        and table_name in ('{{ relations | map(attribute='identifier') | join("', '") }}')
    order by ordinal_position
{% endmacro %}


{% macro heron_describe(sql) %}
    {{ return(tidemark._rows('select column_name, column_type as data_type from (describe ' ~ sql ~ '\n)')) }}
{% endmacro %}


{% macro heron_commit_each(ledger, writes) %}
    {% for write in writes %}
        {% do tidemark._transactions().commit(ledger, [write]) %}
        {% do tidemark._execute('commit; begin') %}
    {% endfor %}
{% endmacro %}
