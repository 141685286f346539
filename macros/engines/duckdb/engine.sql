{% macro duckdb___engine() %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(cast(row_hash >> 64 as ubigint)) as varchar) as high,
            cast(sum(cast(row_hash & cast(18446744073709551615 as uhugeint) as ubigint)) as varchar) as low
        from (select md5_number({0}) as row_hash from {1}) as hashed
    {% endset %}
    {% set session -%}
        (
            select string_agg(setting.value, ',' order by setting.name) from duckdb_settings() as setting
            where setting.name in (
                'TimeZone', 'Calendar', 'default_collation', 'default_order', 'default_null_order', 'integer_division'
            )
        )
    {%- endset %}
    {# Before DuckDB 2, what follows %n in a format is written over its last digits. #}
    {% set nanoseconds = "(strftime({0}, '%Y-%m-%dT%H:%M:%S.%n') || case when isfinite({0}) then 'Z' else '' end)" %}

    {{ return(dict({
        'name': 'duckdb',
        'unfit_service': execute and tidemark._writes_to_motherduck() and 'MotherDuck',
        'commit': tidemark._transactions(),
        'unfit_setting': execute and adapter.disable_transactions() and 'disable_transactions',
        'types': {'text': 'varchar', 'integer': 'bigint', 'zoned': 'timestamp with time zone'},
        'longest_name': 255,
        'alters': ['added'],
        'probes_by_column': true,
        'joins_statements': true,

        'clock': 'make_timestamp(epoch_us(now()))',
        'session': session,
        'time_text': {
            'date': "strftime({0}, '%Y-%m-%d')",
            'timestamp': "strftime({0}, '%Y-%m-%dT%H:%M:%S.%fZ')",
            'timestamp_ns': nanoseconds,
        },
        'uncollated': '({0} collate "binary")',
        'matches': 'regexp_matches({0}, {1})',
        'hash_sums': hash_sums,
        'row_hash': tidemark._duckdb_row_hash,

        'json_of_nested': tidemark._duckdb_json_of_nested,
        'from_epoch_micros': 'make_timestamp({0})',
        'base64_as_hex': 'hex(from_base64({0}))',
        'signed_128': 'cast(cast(unhex({0}) as bit) as hugeint)',

        'lock': tidemark._duckdb_lock,
        'catalog': tidemark._duckdb_catalog,
        'may_create': tidemark._duckdb_may_create,
        'work_table': 'create or replace temporary table {0} as\n{1}',
        'late_condition': tidemark._duckdb_late_condition,
        'define_condition': tidemark._duckdb_define_condition,
        'tables': 'select schema_name as table_schema, table_name from duckdb_tables() '
            ~ 'where lower(database_name) = lower({1})',
        'view_query': tidemark._duckdb_view_query,
        'create_like': tidemark._duckdb_create_like,
        'purge': tidemark._duckdb_purge,
        'unpurged': tidemark._duckdb_unpurged,
        'primary_key': tidemark._duckdb_primary_key,
        'describe': tidemark._duckdb_describe,
        'describe_with': tidemark._duckdb_describe_with,
        'storable': tidemark._duckdb_storable,
        'can_alter': tidemark._duckdb_can_alter,
        'before_rename': tidemark._duckdb_drop_indexes,
    }, **({} if dbt_version < '2' else tidemark._duckdb_in_calls()))) }}
{% endmacro %}


{# Several processes can write there at once, and nothing here would keep them apart. A source may be attached. #}
{% macro _writes_to_motherduck() %}
    {% set databases = [target.database | lower] + ([model.database | lower] if model and model.database else []) %}
    {% for place in [{'path': target.path, 'alias': target.database}] + (target.attach or []) %}
        {% set remote = tidemark._full_match('(?is)(?:ducklake:)?(?:md|motherduck):([^?]*).*', place.path or '') %}
        {% if remote and (place.alias or remote[1]) | lower in databases %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{% macro _duckdb_row_hash(columns, alias) %}
    {{ return('cast(hash(' ~ tidemark._comparable(columns, alias) | join(', ') ~ ') >> 32 as bigint)') }}
{% endmacro %}


{# `contains` lets DuckDB pass over the other tables. For the join, or for `in`, it would describe them all. #}
{% macro _duckdb_catalog(relations) %}
    {%- set names = [] -%}
    {%- for relation in relations -%}
        {%- do names.append(tidemark._literal(relation.identifier)) -%}
    {%- endfor %}
    select wanted.table_name, columns.column_name, columns.data_type
    from duckdb_columns() as columns
    inner join (values ({{ names | join('), (') }})) as wanted (table_name)
        on lower(columns.table_name) = lower(wanted.table_name)
    where
        contains(lower(concat({{ names | join(', ') }})), lower(columns.table_name))
        and lower(columns.database_name) = lower({{ tidemark._literal(relations[0].database) }})
        and lower(columns.schema_name) = lower({{ tidemark._literal(relations[0].schema) }})
    order by columns.column_index
{% endmacro %}


{% macro _duckdb_may_create(table, beside) -%}
    select count(*) > 0 as may_create
    from duckdb_schemas() as schemas
    inner join duckdb_databases() as databases on schemas.database_oid = databases.database_oid
    where
        lower(schemas.database_name) = lower({{ tidemark._literal(table.database) }})
        and lower(schemas.schema_name) = lower({{ tidemark._literal(table.schema) }}) and not databases.readonly
{%- endmacro %}


{% macro _duckdb_describe(sql) %}
    {{ return(tidemark._duckdb_describe_with(sql, [])[0]) }}
{% endmacro %}


{% macro _duckdb_describe_with(sql, others) %}
    {% set described = 'select column_name, column_type as data_type from (describe select * from (\n' ~ sql
        ~ '\n) as query) as described' %}
    {{ return(tidemark._rows_of_each([described] + others, 'cast(to_json(list(found)) as varchar)')) }}
{% endmacro %}


{# DuckDB will not rename a table that has an index. #}
{% macro _duckdb_drop_indexes(relation) %}
    {% set indexes %}
        select index_name from duckdb_indexes()
        where
            lower(database_name) = lower({{ tidemark._literal(relation.database) }})
            and lower(schema_name) = lower({{ tidemark._literal(relation.schema) }})
            and lower(table_name) = lower({{ tidemark._literal(relation.identifier) }})
    {% endset %}
    {% for index in tidemark._rows(indexes, 'Find the indexes that a rename would fail on.') %}
        {% do tidemark._execute(
            'drop index ' ~ relation.without_identifier() ~ '.' ~ tidemark._quote(index.index_name), 'Drop one.'
        ) %}
    {% endfor %}
{% endmacro %}


{% macro _duckdb_json_of_nested(value, type) %}
    {% set list = tidemark._full_match('(?s)(.*)\\[\\d*\\]', type) %}
    {% set nested = tidemark._full_match('(?si)(struct|map)\\((.*)\\)', type) %}
    {% if type | lower == 'blob' %}
        {{ return(tidemark._sql('json_string', 'to_base64(' ~ value ~ ')')) }}
    {% elif list %}
        {% set item = '_tidemark_item_' ~ type | length %}
        {% set spelled = tidemark._json_value(item, list[1]) %}
        {% set items = 'list_transform(' ~ value ~ ', lambda ' ~ item ~ ': ' ~ spelled ~ ')' %}
        {{ return("concat('[', array_to_string(" ~ items ~ ", ','), ']')") }}
    {% elif nested and nested[1] | lower == 'map' %}
        {% set key_type, value_type = tidemark._type_arguments(nested[2]) %}
        {% set entries = 'struct(key ' ~ key_type ~ ', value ' ~ value_type ~ ')[]' %}
        {{ return(tidemark._json_value('map_entries(' ~ value ~ ')', entries)) }}
    {% elif nested %}
        {% set name_and_type, fields = '(?s)(?:"((?:[^"]|"")*)"|(\\S+)) (.*)', [] %}
        {% for field in tidemark._type_arguments(nested[2]) %}
            {% set quoted, bare, field_type = tidemark._full_match(name_and_type, field)[1:] %}
            {% do fields.append(tidemark._column(bare or quoted | replace('""', '"'), field_type)) %}
        {% endfor %}
        {{ return(tidemark._json_object(fields, '(' ~ value ~ ')')) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# The text between a type's brackets, split at the commas that are in no further brackets or quotes. #}
{% macro _type_arguments(text) %}
    {% set arguments, open = [''], namespace(brackets=0) %}
    {% for token in modules.re.findall('"[^"]*"|\'[^\']*\'|[(),]|[^"\'(),]+', text) %}
        {% set open.brackets = open.brackets + {'(': 1, ')': -1}.get(token, 0) %}
        {% do arguments.append('' if token == ',' and not open.brackets else arguments.pop() ~ token) %}
    {% endfor %}
    {{ return(arguments | map('trim') | list) }}
{% endmacro %}


{% macro _duckdb_view_query(relation) -%}
    select listed.sql from duckdb_views() as listed where {{ tidemark._duckdb_is_named(relation, 'view_name') }}
{%- endmacro %}


{# The ledger's key is what fails the second of two writers. A foreign key cannot leave its schema. #}
{% macro _duckdb_create_like(table, original) %}
    {% set definition = tidemark._value(
        'select sql from duckdb_tables() as listed where ' ~ tidemark._duckdb_is_named(original, 'table_name'),
        'Read how the original is defined.'
    ) %}
    {% if not definition or 'FOREIGN KEY' in definition %}
        {{ return(false) }}
    {% endif %}
    {% do tidemark._execute(
        'create table ' ~ table ~ ' ' ~ modules.re.search('(?s)^(?:"[^"]*"|[^"(])*(.*)', definition).group(1),
        'Make a table like it.'
    ) %}
    {{ return(true) }}
{% endmacro %}


{% macro _duckdb_is_named(relation, name_column) -%}
    lower(listed.database_name) = lower({{ tidemark._literal(relation.database) }})
    and lower(listed.schema_name) = lower({{ tidemark._literal(relation.schema) }})
    and lower(listed.{{ name_column }}) = lower({{ tidemark._literal(relation.identifier) }})
{%- endmacro %}
