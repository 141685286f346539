{#
    Indexes each of `lookups`, a table and its columns, unless an index serves already or the table is another role's.
    Runs that share an input take turns, in one order. A value too long for an index only leaves the table without one.
    So does a column that `is_computed` by the session's settings.
#}
{% macro _postgres_add_indexes(lookups) %}
    {% set steps = {} %}
    {% for table, columns in lookups %}
        {% set is_lacking = tidemark._postgres_lacks_index(table, columns[:4]) %}
        {% set is_computed = columns[:4] | selectattr('is_computed') | list %}
        {% set name = '_tidemark_' ~ local_md5(invocation_id ~ table ~ columns) if is_computed else '' %}
        {% set step %}
            if {{ is_lacking }} then
                perform pg_advisory_xact_lock(hashtextextended({{ tidemark._literal('index ' ~ table) }}, 0));
                begin
                    if {{ is_lacking }} then
                        create index {{ name }} on {{ table }} ({{ tidemark._list(columns[:4]) }});
                        {%- if is_computed %}
                        comment on index {{ table.without_identifier().include(database=false) }}.{{ name }}
                            is {{ tidemark._postgres_index_label(columns[:4]) }};
                        analyze {{ table }};
                        {%- endif %}
                    end if;
                exception when program_limit_exceeded or undefined_object or invalid_object_definition then null;
                end;
            end if;
        {% endset %}
        {% do steps.update({table ~ ' ' ~ tidemark._list(columns[:4]): step}) %}
    {% endfor %}
    {% do tidemark._execute(
        'do ' ~ tidemark._literal('begin' ~ steps | dictsort | map('last') | join ~ 'end'),
        'Make the indexes that are missing.'
    ) %}
{% endmacro %}


{# An index serves if it begins with all of the columns, or is unique in some of them. #}
{% macro _postgres_lacks_index(table, columns) -%}
    {%- set names = [] -%}
    {%- for column in columns -%}
        {%- do names.append(tidemark._literal(column.name)) -%}
    {%- endfor -%}
    exists (
        select 1 from pg_class as class
        where
            class.oid = to_regclass({{ tidemark._literal(table | string) }}) and relkind = 'r'
            and pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'create')
            and not exists (
                select 1 from pg_index
                where
                    indrelid = class.oid and indisvalid and indpred is null
                    {%- if columns | selectattr('is_computed') | list %}
                    and obj_description(indexrelid, 'pg_class') = {{ tidemark._postgres_index_label(columns) }}
                    {%- else %}
                    and least({{ names | length }}, case when indisunique then indnkeyatts end) = (
                        select count(*) from pg_attribute
                        where
                            attrelid = indrelid and attname in ({{ names | join(', ') }})
                            and attnum = any(indkey[0:{{ names | length - 1 }}])
                    )
                    {%- endif %}
            )
    )
{%- endmacro %}


{# An index of computed columns is known by its comment, which a copy of the table keeps. #}
{% macro _postgres_index_label(columns) %}
    {{ return(tidemark._literal('tidemark: ' ~ tidemark._list(columns))) }}
{% endmacro %}


{# They may not be possible in a column's new type. The next run that needs one makes it again. #}
{% macro _postgres_drop_computed_indexes(table) %}
    {% set query %}
        select cast(cast(indexrelid as regclass) as text) as name from pg_index
        where
            indrelid = to_regclass({{ tidemark._literal(table | string) }})
            and starts_with(obj_description(indexrelid, 'pg_class'), 'tidemark: ')
    {% endset %}
    {% for index in tidemark._rows(query, 'Find the indexes of computed groups.') %}
        {% do tidemark._execute('drop index ' ~ index.name, 'Drop one.') %}
    {% endfor %}
{% endmacro %}
