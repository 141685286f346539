{% macro postgres___command_engine() %}
    {{ return({
        'schema_name': tidemark._postgres_schema_name,
        'reserved_columns': ['tableoid', 'xmin', 'xmax', 'cmin', 'cmax', 'ctid'],
        'temporary_schema': tidemark._postgres_temporary_schema,
        'sender_lock': tidemark._postgres_sender_lock,
        'keywords': "select word from pg_get_keywords() where catcode <> 'U'",
    }) }}
{% endmacro %}


{% macro _postgres_schema_name(relation) %}
    {{ return(relation.without_identifier().include(database=false)) }}
{% endmacro %}


{# The connection's own, which needs no other right. It exists once it has had a table. #}
{% macro _postgres_temporary_schema(name) %}
    {% do tidemark._execute('create temporary table ' ~ name ~ ' ()') %}
    {{ return({
        'database': target.database,
        'schema': tidemark._value('select nspname from pg_namespace where oid = pg_my_temp_schema()'),
    }) }}
{% endmacro %}


{% macro _postgres_sender_lock(name) %}
    {% set is_free = tidemark._value(
        'select pg_try_advisory_lock(hashtextextended(' ~ tidemark._literal(name) ~ ', 0))'
    ) %}
    {% do adapter.commit() %}
    {{ return({'is_free': is_free, 'file': none}) }}
{% endmacro %}


{# Makes a table for a part, and returns it with the COPY statement to which the harness sends the file. #}
{% macro _copy_target(part, types) %}
    {% set table = tidemark._sql('work_table_name', none, 'spool_' ~ local_md5(part.path)) %}
    {% set values, definitions = [], ['line bigint'] %}
    {% for type in types %}
        {% do values.append('value_' ~ loop.index) %}
        {% do definitions.append(values[-1] ~ ' ' ~ type) %}
    {% endfor %}
    {# The table lasts as long as the transaction, so there must be one. #}
    {% do tidemark._begin() %}
    {% do tidemark._execute('create temporary table ' ~ table ~ ' (' ~ definitions | join(', ') ~ ') on commit drop') %}
    {% set copy %}
        copy {{ table }} from stdin with (
            format csv, encoding 'UTF8', delimiter {{ tidemark._literal(part.delimiter) }}
            {%- if not part.has_nulls %}, force_not_null ({{ values | join(', ') }}){% endif %}
        )
    {% endset %}
    {{ return({'table': table, 'copy': copy}) }}
{% endmacro %}
