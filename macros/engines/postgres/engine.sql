{% macro postgres___engine() %}
    {% set hash_sums %}
        select
            count(*) as row_count,
            cast(sum(cast(cast('x' || left(row_hash, 16) as bit(64)) as bigint)) as text) as high,
            cast(sum(cast(cast('x' || right(row_hash, 16) as bit(64)) as bigint)) as text) as low
        from (select md5({0}) as row_hash from {1} offset 0) as hashed
    {% endset %}
    {% set signed_128 -%}
        cast(cast('x' || substr({0}, 1, 16) as bit(64)) as bigint) * 18446744073709551616
        + cast(cast('x' || substr({0}, 17, 8) as bit(32)) as bigint) * 4294967296.
        + cast(cast('x' || substr({0}, 25, 8) as bit(32)) as bigint)
    {%- endset %}
    {% set time_text = "coalesce(to_char(cast({0} as timestamp), "
        ~ "case when {0} < date '0001-01-01' then 'FORMAT BC' else 'FORMAT' end), cast({0} as text))" %}
    {% set session -%}
        concat_ws(
            ',', current_setting('TimeZone'), current_setting('DateStyle'), current_setting('IntervalStyle'),
            current_setting('extra_float_digits'), current_setting('bytea_output'), current_setting('lc_numeric'),
            current_setting('lc_monetary'), current_setting('lc_time')
        )
    {%- endset %}
    {% set prefer_indexes %}
        select set_config('tidemark.random_page_cost', current_setting('random_page_cost'), true);
        select set_config('random_page_cost', current_setting('seq_page_cost'), true)
    {% endset %}

    {#
        time_text            to_char leaves out the era, and gives NULL for an infinite time.
        uncollated           A database's default collation is always deterministic, and indexes are built with it.
        null_safe_equal      `is not distinct from` forces a nested loop. Arrays compare NULLs as equal, and they hash.
        from_epoch_micros    Through text, since multiplying an interval rounds as a float does.
        evaluated_once       The planner would merge the subquery, and compute a column again at each use.
        sort_key             Each expression that a window sorts by counts as one of the 1,664 items of its select list.
        lock                 An advisory one blocks no reader, and works before the table exists.
        prefer_indexes       A page is priced as on a spinning disk, so a batch of 1% of a table would read it all.
        plan_for_many_rows   Taken for one row, the newest batch would be joined to itself by a nested loop.
    #}
    {{ return({
        'name': 'postgres',
        'commit': tidemark._transactions(),
        'unfit_setting': target.autocommit and 'autocommit',
        'types': {'text': 'text', 'integer': 'bigint', 'zoned': 'timestamp with time zone'},
        'longest_name': 63,
        'most_digits': 1000,
        'most_columns': 1000,
        'most_stored_columns': 1580,
        'counts_quickly': false,
        'joins_statements': true,

        'string': tidemark._postgres_string,
        'clock': "(clock_timestamp() at time zone 'UTC')",
        'session': session,
        'time_text': {
            'date': time_text | replace('FORMAT', 'YYYY-MM-DD'),
            'timestamp': time_text | replace('FORMAT', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
        },
        'is_zoned': "cast(pg_typeof({0}) as text) like '% with time zone'",
        'other_as_text': tidemark._postgres_other_as_text,
        'uncollated': '({0} collate "default")',
        'null_safe_equal': 'array[{0}] = array[{1}]',
        'sort_key': 'row({0})',
        'try_cast': tidemark._postgres_try_cast,
        'try_cast_once': tidemark._postgres_try_cast_once,
        'castable_dates': tidemark._calendar,
        'convert': tidemark._postgres_convert,
        'matches': '({0} ~ {1})',
        'matched': 'substring({0} from {1})',
        'hash_sums': hash_sums,
        'row_hash': tidemark._postgres_row_hash,

        'json_of_nested': tidemark._postgres_json_of_nested,
        'json_members': 'select {2}_tidemark_name, _tidemark_member from {1} '
            ~ 'cross join jsonb_each_text(cast({0} as jsonb)) as members (_tidemark_name, _tidemark_member)',
        'json_member': '(cast({0} as jsonb) ->> {1})',
        'from_epoch_micros': "timestamp '1970-01-01' + cast({0} || ' microseconds' as interval)",
        'base64_as_hex': "encode(decode({0}, 'base64'), 'hex')",
        'signed_128': signed_128,
        'evaluated_once': 'offset 0',

        'lock': 'select pg_advisory_xact_lock{1}(hashtextextended({0}, 0))',
        'catalog': tidemark._postgres_catalog,
        'may_create': tidemark._postgres_may_create,
        'tables': 'select nspname as table_schema, relname as table_name from pg_class as class '
            ~ "inner join pg_namespace as namespace on relnamespace = namespace.oid where relkind in ('r', 'p') "
            ~ "and has_schema_privilege(namespace.oid, 'usage') and has_table_privilege(class.oid, 'select')",
        'view_query': tidemark._postgres_view_query,
        'view_text': tidemark._postgres_view_text,
        'blocking_views': tidemark._postgres_blocking_views,
        'used_columns': tidemark._postgres_used_columns,
        'work_table': tidemark._postgres_work_table,
        'late_condition': tidemark._postgres_late_condition,
        'define_condition': tidemark._postgres_define_condition,
        'before_retype': tidemark._postgres_drop_computed_indexes,
        'analyze': 'analyze {0}',
        'create_like': tidemark._postgres_create_like,
        'index': 'create {2}index on {0} ({1})',
        'purge': 'vacuum (full, analyze) {0};',
        'before_convert': tidemark._postgres_before_convert,
        'prefer_indexes': prefer_indexes,
        'usual_costs': "select set_config('random_page_cost', current_setting('tidemark.random_page_cost'), true)",
        'plan_for_many_rows': 'set local enable_nestloop = off; set local jit = off',
        'begin': tidemark._postgres_begin,
        'before_change': tidemark._postgres_before_change,
        'describe': tidemark._postgres_describe,
        'describe_with': tidemark._postgres_describe_with,
        'add_indexes': tidemark._postgres_add_indexes,
        'drop_unique_index': tidemark._postgres_drop_unique_index,
    }) }}
{% endmacro %}


{#
    After a commit, dbt-postgres and its driver both leave out `begin`, and each statement would commit alone. And under
    a stricter level than read committed, whoever has waited for a lock would not see what its holder wrote.
#}
{% macro _postgres_begin() %}
    {% set transaction = tidemark._row(
        "select transaction_timestamp() <> statement_timestamp() as is_open, "
            ~ "current_setting('transaction_isolation') as level",
        'See whether a transaction is open.'
    ) %}
    {% do tidemark._execute(
        ('commit; ' if transaction.is_open else '') ~ 'begin isolation level read committed',
        'Open one that sees what others commit.'
    ) if not transaction.is_open or transaction.level != 'read committed' %}
{% endmacro %}


{# A published table refuses updates and deletes until it has a replica identity. Other tables are spared its cost. #}
{% macro _postgres_before_change(table) %}
    {% set lacks_identity %}
        select case
            when class.relreplident = 'f' or pg_get_replica_identity_index(class.oid) is not null then false
            else exists (
                select 1
                from pg_publication_tables as published
                inner join pg_publication as publication on published.pubname = publication.pubname
                where
                    published.schemaname = namespace.nspname and published.tablename = class.relname
                    and (publication.pubupdate or publication.pubdelete)
            )
        end
        from pg_class as class
        inner join pg_namespace as namespace on class.relnamespace = namespace.oid
        where class.oid = to_regclass({{ tidemark._literal(table | string) }})
    {% endset %}
    {% do tidemark._execute(
        'do ' ~ tidemark._literal(
            'begin if (' ~ lacks_identity ~ ') then alter table ' ~ table ~ ' replica identity full; end if; end'
        ),
        'If it is published, let its subscribers find a row.'
    ) %}
{% endmacro %}


{#
    Nothing analyzes a temporary table, and without statistics its joins go astray. Those of a stream's payload would
    take longer than the batch, and no plan uses them. The first column gives the number of rows in any case.
#}
{% macro _postgres_work_table(table, query) -%}
    {%- set names = [] -%}
    {%- for name in tidemark._planned_names() -%}
        {%- do names.append(tidemark._literal(name)) -%}
    {%- endfor -%}
    {%- set analyze -%}
        begin execute (
            select 'analyze {{ table }} (' || string_agg(quote_ident(attname), ', ') || ')'
            from pg_attribute
            where attrelid = to_regclass('pg_temp.{{ table }}') and attnum > 0
                {%- if names %}
                and (attnum = 1 or starts_with(attname, '_tidemark_') or attname in ({{ names | join(', ') }}))
                {%- endif %}
        ); end
    {%- endset -%}
    drop table if exists pg_temp.{{ table }};
    create temporary table {{ table }} on commit drop as
    {{ query }};
    do {{ tidemark._literal(analyze) }}
{%- endmacro %}


{% macro _postgres_row_hash(columns, alias) %}
    {% set values = tidemark._list(columns, alias) %}
    {% set is_one_integer = columns | map(attribute='type') | list in (['integer'], ['bigint']) %}
    {{ return(
        'coalesce(hashint8(' ~ values ~ '), 0)' if is_one_integer else 'hashtext(cast(row(' ~ values ~ ') as text))'
    ) }}
{% endmacro %}


{% macro _postgres_used_columns(table) -%}
    select relnatts from pg_class where oid = to_regclass({{ tidemark._literal(table | string) }})
{%- endmacro %}


{% macro _postgres_catalog(relations) %}
    select
        wanted.table_name,
        attribute.attname as column_name,
        format_type(attribute.atttypid, attribute.atttypmod) as data_type
    from (
        values
        {%- for relation in relations %}
            (
                {{ tidemark._literal(relation.identifier) }},
                {{ tidemark._literal(relation.include(database=false).render()) }}
            )
            {{- ',' if not loop.last }}
        {%- endfor %}
    ) as wanted (table_name, path)
    inner join pg_namespace as namespace on namespace.nspname = (parse_ident(wanted.path))[1]
    inner join pg_class as class
        on class.relnamespace = namespace.oid and class.relname = cast((parse_ident(wanted.path))[2] as name)
    inner join pg_attribute as attribute on attribute.attrelid = class.oid
    where attribute.attnum > 0 and not attribute.attisdropped
    order by attribute.attnum
{% endmacro %}


{% macro _postgres_may_create(table, beside) -%}
    select count(*) > 0 as may_create
    from pg_namespace as namespace
    where
        nspname = (parse_ident({{ tidemark._literal(table.include(database=false).render()) }}))[1]
        and has_schema_privilege(namespace.oid, 'create') and current_setting('transaction_read_only') = 'off'
        and not exists (
            select 1 from pg_class
            where
                relnamespace = namespace.oid and relname = {{ tidemark._literal(beside) }}
                and not pg_has_role(relowner, current_user, 'usage') and not pg_has_role(relowner, nspowner, 'usage')
        )
{%- endmacro %}


{% macro _postgres_describe(sql) %}
    {{ return(tidemark._postgres_describe_with(sql, [])[0]) }}
{% endmacro %}


{% macro _postgres_describe_with(sql, others) %}
    {% set shape %}
        drop table if exists pg_temp._tidemark_shape;
        create temporary table _tidemark_shape on commit drop as select * from (
{{ sql }}
        ) as described with no data;
    {% endset %}
    {% set described %}
        select attname as column_name, format_type(atttypid, atttypmod) as data_type
        from pg_attribute
        where attrelid = to_regclass('pg_temp._tidemark_shape') and attnum > 0
        order by attnum
    {% endset %}
    {{ return(tidemark._rows_of_each([described] + others, 'cast(json_agg(found) as text)', before=shape)) }}
{% endmacro %}


{# One that has no name of the user's, and serves no constraint. #}
{% macro _postgres_drop_unique_index(table, columns) %}
    {% set names = [] %}
    {% for column in columns %}
        {% do names.append(tidemark._literal(column.name)) %}
    {% endfor %}
    {% set query %}
        select quote_ident(relname) as name
        from pg_index
        inner join pg_class on pg_class.oid = indexrelid
        where
            indrelid = to_regclass({{ tidemark._literal(table.include(database=false).render()) }})
            and indisunique and relname ~ '_idx[0-9]*$' and indnatts = {{ columns | length }}
            and indnatts = (
                select count(*) from pg_attribute
                where attrelid = indrelid and attnum = any(indkey) and attname in ({{ names | join(', ') }})
            )
    {% endset %}
    {% set schema = table.without_identifier().include(database=false) %}
    {% for index in tidemark._rows(query, 'Find the index of the old key.') %}
        {% do tidemark._execute('drop index ' ~ schema ~ '.' ~ index.name, 'Drop it.') %}
    {% endfor %}
{% endmacro %}


{# An escape string reads the same whatever standard_conforming_strings is. #}
{% macro _postgres_string(text) %}
    {{ return(('E' if '\\' in text else '') ~ "'" ~ text | replace('\\', '\\\\') | replace("'", "''") ~ "'") }}
{% endmacro %}


{# PostgreSQL has no try_cast. What is well spelled can still be out of range, so a number is checked as a numeric. #}
{% macro _postgres_try_cast(text, type) %}
    {% set name = type | lower %}
    {% set cast, number = 'cast(' ~ text ~ ' as ' ~ type ~ ')', 'cast(' ~ text ~ ' as numeric)' %}
    {% set bits = {'smallint': 15, 'int': 31, 'integer': 31, 'bigint': 63}.get(name) %}
    {% set digits = modules.re.findall('\\d+', name) | map('int') | list %}
    {% if tidemark._column('', type).kind == 'other' %}
        {{ return(cast) }}
    {% elif bits %}
        {% set fits = number ~ ' between -' ~ 2 ** bits ~ ' and ' ~ (2 ** bits - 1) %}
    {% elif name.startswith(('decimal', 'numeric')) and digits %}
        {% set scale = digits[1] | default(0) %}
        {% set fits = 'abs(round(' ~ number ~ ', ' ~ scale ~ ')) < 1e' ~ (digits[0] - scale) %}
    {% elif name.startswith(('real', 'float', 'double')) %}
        {% set range = '1e-45 and 3.4028235e38'
            if name in ('real', 'float4') else '4.9e-324 and 1.7976931348623157e308' %}
        {% set fits = number ~ ' = 0 or abs(' ~ number ~ ') between ' ~ range %}
    {% elif name.startswith(('decimal', 'numeric')) %}
        {% set fits = 'true' %}
    {% else %}
        {{ return(cast) }}
    {% endif %}
    {# A numeric overflows too, at thousands of digits. #}
    {{ return('case when length(' ~ text ~ ') > 1000 then null when ' ~ fits ~ ' then ' ~ cast ~ ' end') }}
{% endmacro %}


{#
    A number that is out of range is pinned just past the nearer end, and there made NULL. A numeric overflows too, so
    the text is cut first: once its leading zeros are gone, that changes no number that is in range.
#}
{% macro _postgres_try_cast_once(text, type) %}
    {% set digits = modules.re.findall('\\d+', type) | map('int') | list %}
    {% if digits or type == 'bigint' %}
        {% set above = 10 ** (digits[0] - digits[1]) if digits else 2 ** 63 %}
        {% set short = 'left(' ~ tidemark._rewritten(text, [('^([+-]?)0+([0-9])', '\\1\\2')]) ~ ', 80)' %}
        {% set text = 'nullif(nullif(least(greatest(cast({0} as numeric), {1}), {2}), {1}), {2})'.format(
            short, -above if digits else -above - 1, above
        ) %}
    {% endif %}
    {{ return('cast(' ~ text ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{# A cast to text would drop the blanks at the end of a bpchar. #}
{% macro _postgres_other_as_text(value, type) %}
    {{ return(('textin(bpcharout({0}))' if type == 'bpchar' else 'cast({0} as varchar)').format(value)) }}
{% endmacro %}


{% macro _postgres_convert(text, type) %}
    {{ return('cast(pg_temp._tidemark_to_' ~ local_md5(type) ~ '(cast(' ~ text ~ ' as text)) as ' ~ type ~ ')') }}
{% endmacro %}


{# Only a function can catch the error of a cast. #}
{% macro _postgres_before_convert(type) %}
    create or replace function pg_temp._tidemark_to_{{ local_md5(type) }}(text) returns {{ type }}
    language plpgsql strict as {{ tidemark._literal('begin return cast($1 as ' ~ type ~ '); '
        ~ 'exception when data_exception or integrity_constraint_violation then return null; end') }}
{% endmacro %}


{# An array's type does not say how many dimensions it has. One with several is sent as texts. #}
{% macro _postgres_json_of_nested(value, type) %}
    {% if type == 'bytea' %}
        {{ return(tidemark._sql('json_string', 'replace(encode(' ~ value ~ ", 'base64'), chr(10), '')")) }}
    {% elif not type.endswith('[]') %}
        {{ return(none) }}
    {% endif %}
    {% set item = tidemark._json_value('(' ~ value ~ ')[_tidemark_index]', type[:-2]) %}
    {% set json %}
        case
            when array_ndims({{ value }}) > 1 then {{ tidemark._sql('json_string', 'cast(' ~ value ~ ' as text[])') }}
            else (
                select concat('[', string_agg({{ item }}, ',' order by _tidemark_index), ']')
                from generate_subscripts({{ value }}, 1) as _tidemark_index
            )
        end
    {%- endset %}
    {{ return(json) }}
{% endmacro %}


{% macro _postgres_view_text(relation) -%}
    select pg_get_viewdef(to_regclass({{ tidemark._literal(relation.include(database=false).render()) }}))
{%- endmacro %}


{# PostgreSQL spells the star out, and leaves out a schema that is on the search path. #}
{% macro _postgres_view_query(relation) -%}
    select format('select * from %I.%I', shown_schema.nspname, shown.relname)
    from parse_ident({{ tidemark._literal(relation.include(database=false).render()) }}) as wanted (path)
    inner join pg_namespace as namespace on namespace.nspname = wanted.path[1]
    inner join pg_class as class on class.relnamespace = namespace.oid and class.relname = cast(wanted.path[2] as name)
    inner join pg_rewrite as rewrite on rewrite.ev_class = class.oid
    inner join pg_depend as used
        on used.classid = to_regclass('pg_rewrite') and used.objid = rewrite.oid and used.refobjid <> class.oid
    inner join pg_class as shown on used.refclassid = to_regclass('pg_class') and used.refobjid = shown.oid
    inner join pg_namespace as shown_schema on shown.relnamespace = shown_schema.oid
    where
        class.relkind = 'v'
        and regexp_replace(pg_get_viewdef(class.oid), '"[^"]*"', 'x', 'g') ~ '^ SELECT [^()]* FROM [^ ]+;$'
    limit 1
{%- endmacro %}


{# One with the table's own name is a clone, which goes when its pull request has been checked. #}
{% macro _postgres_blocking_views(table) -%}
    select
        reader_schema.nspname || '.' || reader.relname as view_name,
        string_agg(distinct quote_ident(attribute.attname), ', ') as columns
    from parse_ident({{ tidemark._literal(table.include(database=false).render()) }}) as wanted (path)
    inner join pg_namespace as namespace on namespace.nspname = wanted.path[1]
    inner join pg_class as class on class.relnamespace = namespace.oid and class.relname = cast(wanted.path[2] as name)
    inner join pg_depend as used
        on used.refclassid = to_regclass('pg_class') and used.refobjid = class.oid
    inner join pg_attribute as attribute on attribute.attrelid = class.oid and attribute.attnum = used.refobjsubid
    inner join pg_rewrite as rewrite on used.classid = to_regclass('pg_rewrite') and used.objid = rewrite.oid
    inner join pg_class as reader on rewrite.ev_class = reader.oid
    inner join pg_namespace as reader_schema on reader.relnamespace = reader_schema.oid
    where
        class.relkind = 'r'
        and not (reader.relname = class.relname and pg_get_viewdef(reader.oid) !~ '\mWHERE\M')
    group by 1
{%- endmacro %}


{% macro _postgres_create_like(table, original) %}
    {% do tidemark._execute(
        'create table ' ~ table ~ ' (like ' ~ original ~ ' including all)', 'Make a table like the original.'
    ) %}
    {{ return(true) }}
{% endmacro %}
