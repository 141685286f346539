{# Another run's may be in use, so they are swept only after some days, and never while a claim may rest on them. #}
{% macro _trino_drop_work_tables(owner, sweep) %}
    {% set prefix = tidemark._work_prefix(owner) %}
    {% set abandoned = (run_started_at - modules.datetime.timedelta(days=3)).strftime('%Y%m%d') %}
    {% set query %}
        select table_name
        from {{ tidemark._quote(owner.database) }}.information_schema.tables
        where
            table_schema = {{ tidemark._literal(owner.schema | lower) }}
            and starts_with(table_name, {{ tidemark._literal(prefix) }})
            and (
                starts_with(table_name, {{ tidemark._literal(tidemark._lasting_work_table(owner, '').identifier) }})
                {%- if sweep %}
                or table_name < {{ tidemark._literal(prefix ~ abandoned) }}
                {%- endif %}
            )
    {% endset %}
    {% for row in tidemark._rows(query, 'Find the work tables.') %}
        {% set table = owner.incorporate(path={'identifier': row.table_name}) %}
        {% do tidemark._execute('drop table if exists ' ~ table, 'Drop one.') %}
    {% endfor %}
{% endmacro %}
