{#
    Spark has no information_schema, and what `show` and `describe` give cannot be selected from. So where the contract
    asks for a query, these macros look first, and return a query of what they have found.
#}

{# One query describes all that exist. In it, a column that marks the next table goes ahead of that table's own. #}
{% macro _spark_catalog(relations) %}
    {% set found, selected, tables, rows = tidemark._spark_existing(relations), [], [], [] %}
    {% for relation in found %}
        {% do selected.append('0 as _tidemark_next_table, table_' ~ loop.index ~ '.*') %}
        {% do tables.append(tidemark._beside(relation) ~ ' as table_' ~ loop.index) %}
    {% endfor %}
    {% set query, at = 'select ' ~ selected | join(', ') ~ ' from ' ~ tables | join(', '), namespace(table=-1) %}
    {% for column in (tidemark._spark_describe(query) if found else []) %}
        {% if column.column_name == '_tidemark_next_table' %}
            {% set at.table = at.table + 1 %}
        {% else %}
            {% do rows.append([found[at.table].identifier, column.column_name, column.data_type]) %}
        {% endif %}
    {% endfor %}
    {{ return(tidemark._spark_constants(['table_name', 'column_name', 'data_type'], rows)) }}
{% endmacro %}


{% macro _spark_existing(relations) %}
    {% set schema, sought, found = relations[0].schema, {}, [] %}
    {% for relation in relations if tidemark._spark_has_schema(schema) %}
        {% do sought.update({relation.identifier | lower: relation}) %}
    {% endfor %}
    {% for kind in ['tables', 'views'] if sought %}
        {% for name in tidemark._spark_listed(kind, schema, sought | join('|')) | map('lower') if name in sought %}
            {% do found.append(sought.pop(name)) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _spark_tables(database, literal, neighbour) %}
    {% set rows = [] %}
    {% for schema in tidemark._rows('show schemas', 'List the schemas.') | map(attribute='namespace') %}
        {% for name in tidemark._spark_listed('tables', schema) %}
            {% do rows.append([schema, name]) %}
        {% endfor %}
    {% endfor %}
    {{ return(tidemark._spark_constants(['table_schema', 'table_name'], rows)) }}
{% endmacro %}


{% macro _spark_view_query(relation) %}
    {% set is_view = tidemark._spark_has_schema(relation.schema)
        and tidemark._spark_listed('views', relation.schema, relation.identifier) %}
    {% set made = is_view and tidemark._value('show create table ' ~ tidemark._beside(relation), 'Read a view.') %}
    {{ return(tidemark._spark_constants(['view_definition'], [[made.split('\nAS\n', 1)[-1]]] if made else [])) }}
{% endmacro %}


{# dbt's cache lacks the views of an Iceberg catalog. #}
{% macro _spark_rename(relation, renamed) %}
    {% set kind = 'view' if tidemark._spark_listed('views', relation.schema, relation.identifier) else 'table' %}
    {{ return('alter ' ~ kind ~ ' ' ~ relation ~ ' rename to ' ~ renamed) }}
{% endmacro %}


{% macro _spark_table_names(relation) %}
    {% set schema = relation.schema %}
    {{ return(tidemark._spark_listed('tables', schema) if tidemark._spark_has_schema(schema) else []) }}
{% endmacro %}


{# The names of a schema's 'tables' or 'views'. The `pattern` has names between bars. #}
{% macro _spark_listed(kind, schema, pattern='*') %}
    {% set shown = 'show ' ~ kind ~ ' in ' ~ schema ~ ' like ' ~ tidemark._literal(pattern) %}
    {{ return(tidemark._rows(shown, 'List the ' ~ kind ~ '.') | rejectattr('istemporary')
        | map(attribute=kind[:-1] ~ 'name') | list) }}
{% endmacro %}


{# Listing what is in a missing schema would fail. #}
{% macro _spark_has_schema(schema) %}
    {% set seen = tidemark._memory().setdefault('_tidemark_schemas', {}) %}
    {% if not seen.get(schema) %}
        {% set parent, dot, name = schema.rpartition('.') %}
        {% set shown = 'show schemas' ~ (' in ' ~ parent if parent) ~ ' like ' ~ tidemark._literal(name) %}
        {% do seen.update({schema: tidemark._rows(shown, 'See whether the schema exists.') != []}) %}
    {% endif %}
    {{ return(seen[schema]) }}
{% endmacro %}


{# A query for `rows` of texts, in their order. #}
{% macro _spark_constants(names, rows) %}
    {% set tuples = [] %}
    {% for row in rows or [[''] * names | length] %}
        {% set texts = [] %}
        {% for text in row %}
            {% do texts.append(tidemark._literal(text)) %}
        {% endfor %}
        {% do tuples.append('(' ~ texts | join(', ') ~ ')') %}
    {% endfor %}
    {{ return(tidemark._sql('literal_rows', tuples | join(',\n'), names | join(', ')) ~ (' where false' if not rows)) }}
{% endmacro %}


{#
    Types as a statement can spell them. Spark says `timestamp` for the zoned type, puts no quotes around the name of a
    struct's field, and cuts a struct of many fields short.
#}
{% macro _spark_describe(sql) %}
    {% set query, columns = 'from (\n' ~ sql ~ '\n) as described', [] %}
    {% set rows = tidemark._rows('describe query select * ' ~ query, "Learn a query's columns.") %}
    {% for row in rows %}
        {% set type = row.data_type if ' more field' not in row.data_type else tidemark._value(
            'select typeof(first(column_' ~ loop.index0 ~ ')) ' ~ query
                ~ ' (column_' ~ range(rows | length) | join(', column_') ~ ') where false',
            'Learn a long type.'
        ) %}
        {% set type = modules.re.sub('(?<=[<,])(?!\\w+:)([^<>,:]+):', '`\\1`:', type) %}
        {% do columns.append({
            'column_name': row.col_name, 'data_type': modules.re.sub('\\btimestamp(?![^<>,])', 'timestamp_ltz', type),
        }) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
