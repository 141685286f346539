{# Finding, making and changing tables. #}

{#
    Columns by table name, for those of `relations` (all in one schema) that exist now.
    dbt's cache may be older than the lock.
#}
{% macro _catalog(relations) %}
    {% set rows, tables = tidemark._rows(tidemark._sql('catalog', relations), 'See what is stored.'), {} %}
    {% for relation in relations %}
        {% set own = rows | selectattr('table_name', 'equalto', relation.identifier) | list %}
        {% do tables.update({relation.identifier: tidemark._as_columns(own, relation)}) if own %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{#
    By one call, where the engine allows it: the rows in which the query `sql` is `described`; whether the query
    `doubt` `has_rows`; and for each of `relations`, as text, the rows in which it is `listed`.
#}
{% macro _survey(relations, sql=none, doubt=none) %}
    {% set engine, by_schema, queries, listed = tidemark._engine(), {}, [], {} %}
    {% for relation in relations %}
        {% do by_schema.setdefault(relation.database ~ '.' ~ relation.schema, []).append(relation) %}
    {% endfor %}
    {% for some in by_schema.values() %}
        {% do queries.append(tidemark._sql('catalog', some)) %}
    {% endfor %}
    {% do queries.append(doubt) if doubt %}

    {% set answers = engine.describe_with(sql, queries) if sql and engine.describe_with
        else [engine.describe(sql) if sql else []] %}
    {% for query in queries[answers | length - 1:] %}
        {% do answers.append(tidemark._rows(query, 'See what is stored.')) %}
    {% endfor %}
    {% for some, rows in zip(by_schema.values(), answers[1:]) %}
        {% for table in some %}
            {% do listed.update({'' ~ table: rows | selectattr('table_name', 'equalto', table.identifier) | list}) %}
        {% endfor %}
    {% endfor %}
    {{ return({'described': answers[0], 'listed': listed, 'has_rows': doubt and answers[-1]}) }}
{% endmacro %}


{# The columns in the `rows` of a description, or in those of the catalog for `table`. #}
{% macro _as_columns(rows, table=none) %}
    {# A stream's query and tables repeat each other's columns. #}
    {% set known, columns = tidemark._memory().setdefault('_tidemark_columns', {}), [] %}
    {% for name, type in zip(rows | map(attribute='column_name'), rows | map(attribute='data_type')) %}
        {% do tidemark._refuse_unreadable(table) if name is none %}
        {% set label = [name, type] | string %}
        {% do known.update({label: tidemark._column(name, type)}) if label not in known %}
        {% do columns.append(known[label]) %}
    {% endfor %}
    {{ return(tidemark._unfolded(columns) if tidemark._engine().folds_to_upper else columns) }}
{% endmacro %}


{# Taken for absent, it would be made anew or done without, and what it held would be forgotten. #}
{% macro _refuse_unreadable(table) %}
    {% do tidemark._fail(none, 'the table ' ~ table ~ ' is listed, but its columns cannot be read. '
        ~ 'Select from it to see why. Restore its files or the right to read them, and run again.') %}
{% endmacro %}


{# The columns of a table or view; none if it does not exist. #}
{% macro _columns_of(relation) %}
    {{ return(tidemark._catalog([relation]).get(relation.identifier, [])) }}
{% endmacro %}


{% macro _query_columns(sql) %}
    {{ return(tidemark._as_columns(tidemark._engine().describe(sql))) }}
{% endmacro %}


{# The names of the tables in the schema of `relation`. #}
{% macro _table_names(relation) %}
    {% set step, names = tidemark._engine().table_names, [] %}
    {% if step %}
        {{ return(step(relation)) }}
    {% endif %}
    {% do tidemark._send() %}
    {% for row in list_relations_without_caching(relation.without_identifier()).rows if row[3] | lower != 'view' %}
        {% do names.append(row[1]) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# Keeps a query's rows until the commit, and returns where. `owner` is the relation being worked on. #}
{% macro _work_table(owner, name, sql, why=none) %}
    {% set table = tidemark._sql('work_table_name', owner, name) %}
    {% do tidemark._execute(tidemark._sql('work_table', table, sql | trim), why, at_once=true) %}
    {{ return(table) }}
{% endmacro %}


{# Not while a script that may read them is yet to be sent. #}
{% macro _drop_work_tables(owner, sweep=false) %}
    {% set step = tidemark._engine().drop_work_tables %}
    {% do step(owner, sweep) if step and '_tidemark_script' not in tidemark._memory() %}
{% endmacro %}


{# A table of `columns`, followed by those in `types`, which maps names to what _type takes. #}
{% macro _create_table(relation, types, primary_key=none, columns=[], properties='') %}
    {% set definitions = [] %}
    {% for column in columns %}
        {% do definitions.append(column.sql ~ ' ' ~ column.type) %}
    {% endfor %}
    {% for name, type in types.items() %}
        {% do definitions.append(tidemark._quote(name) ~ ' ' ~ tidemark._type(type)) %}
    {% endfor %}
    {% set create %}
        create table {{ relation }} (
            {{ definitions | join(',\n            ') }}
            {{- tidemark._sql('primary_key', primary_key, relation) if primary_key }}
        ){{ properties }}
    {% endset %}
    {% do tidemark._execute(create, 'Make a table that is missing.') %}
{% endmacro %}


{# Inserts dicts of Jinja values into a table made by _create_table. #}
{% macro _insert_rows(relation, types, rows, why=none) %}
    {% set names = [] %}
    {% for name in types %}
        {% do names.append(tidemark._quote(name)) %}
    {% endfor %}
    {% do tidemark._execute(tidemark._insert(relation, names, tidemark._values(types, rows)), why) %}
{% endmacro %}


{% macro _insert(relation, names, rows) %}
    {{ return(tidemark._sql('insert', relation, names | join(', '), rows | trim)) }}
{% endmacro %}


{% macro _values(types, rows) %}
    {% set tuples = [] %}
    {% for row in rows %}
        {% set values = [] %}
        {% for name, type in types.items() %}
            {% set value = row.get(name) %}
            {% do values.append('null' if value is none else tidemark._literal(value, tidemark._type(type))) %}
        {% endfor %}
        {% do tuples.append('(' ~ values | join(', ') ~ ')') %}
    {% endfor %}
    {{ return('values ' ~ tuples | join(',\n')) }}
{% endmacro %}


{# Speeds up look-ups by `columns`, on engines that need it. #}
{% macro _index(relation, columns, unique=false) %}
    {% do tidemark._execute(tidemark._sql('index', relation, columns, 'unique ' if unique else ''), 'Index it.') %}
{% endmacro %}


{# The same for pairs of a table and its columns, which may have an index already. #}
{% macro _index_lookups(lookups) %}
    {% set step, wanted = tidemark._engine().add_indexes, lookups | selectattr(1) | list %}
    {% do step(wanted) if step and wanted %}
{% endmacro %}


{# Whether a table can be given so many more columns. #}
{% macro _has_room(relation, count) %}
    {% set most = tidemark._engine().most_stored_columns %}
    {{ return(not (most and count)
        or tidemark._value(tidemark._sql('used_columns', relation), 'Count its columns.') + count <= most) }}
{% endmacro %}


{% macro _alter(relation, change) %}
    {% do tidemark._execute('alter table ' ~ relation ~ ' ' ~ change, 'Fit a table to its new columns.') %}
{% endmacro %}


{% macro _rename(given, identifier) %}
    {# Only the type, which may be a view's: dbt's cache may quote a name that the project leaves to be folded. #}
    {% set relation = given.incorporate(type=(load_cached_relation(given) or given).type) %}
    {% set step = tidemark._engine().before_rename %}
    {% do step(relation) if step %}
    {% set renamed = relation.incorporate(path={'identifier': identifier}) %}
    {% if tidemark._engine().rename %}
        {% do tidemark._execute(tidemark._sql('rename', relation, renamed), 'Rename it.') %}
    {% elif '_tidemark_script' in tidemark._memory() %}
        {% set name = tidemark._own_name(renamed) %}
        {% do tidemark._execute('alter ' ~ relation.type ~ ' ' ~ relation ~ ' rename to ' ~ name, 'Rename it.') %}
    {% else %}
        {% do tidemark._send() %}
        {% do adapter.rename_relation(relation, renamed) %}
    {% endif %}
{% endmacro %}


{% macro _swap_in(table, replacement) %}
    {% if replacement.identifier != table.identifier %}
        {% do tidemark._send() %}
        {% do tidemark._execute('drop table if exists ' ~ table, 'Make way for the new table.')
            if '_tidemark_script' in tidemark._memory() else adapter.drop_relation(table) %}
        {% do tidemark._rename(replacement, table.identifier) %}
    {% endif %}
{% endmacro %}
