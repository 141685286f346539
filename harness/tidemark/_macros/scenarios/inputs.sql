{# The scratch schema of a scenario, and the tables in it that stand in for its inputs. #}

{% macro _create_scratch(schema) %}
    {% do adapter.create_schema(schema) %}
{% endmacro %}


{% macro _drop_scratch(schema) %}
    {% set step = tidemark._command_engine().empty_schema %}
    {% do step(schema) if step %}
    {% do adapter.drop_schema(schema) %}
{% endmacro %}


{# The `database` and `schema` of a scratch schema that goes with this connection; none if the engine has no such. #}
{% macro _temporary_schema(name) %}
    {% set step = tidemark._command_engine().temporary_schema %}
    {{ return(step(name) if step else none) }}
{% endmacro %}


{# Those of `paths`, each the parts of a name with its schema, that are tables or views. #}
{% macro _existing(paths) %}
    {% set found = [] %}
    {% for path in paths if path | length <= 3 %}
        {% set database, schema, alias = ([target.database or none] + path | list)[-3:] %}
        {% do found.append(path)
            if tidemark._columns_of(tidemark._relation_of({'database': database, 'schema': schema, 'alias': alias})) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# The columns of a relation, in types that a table can have. It reads no row. #}
{% macro _shape_of(relation, is_file=false) %}
    {% set columns = tidemark._query_columns('select * from ' ~ relation) if is_file
        else tidemark._columns_of(relation) %}
    {% set storable = tidemark._engine().storable %}
    {{ return(storable(columns, target) if storable else columns) }}
{% endmacro %}


{# Columns for names with types as a person wrote them. The engine says what it makes of each. #}
{% macro _typed_columns(types) %}
    {% set selected, columns = [], [] %}
    {% for type in types.values() %}
        {% do selected.append(
            'cast(null as ' ~ (type if type == 'integer' else tidemark._type(type)) ~ ') as column_' ~ loop.index
        ) %}
    {% endfor %}
    {% for name, column in zip(types, tidemark._query_columns('select ' ~ selected | join(', '))) %}
        {% do columns.append(tidemark._column(name, column.type)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro _create_inputs(tables) %}
    {% for relation, columns in tables %}
        {% do tidemark._create_table(relation, {}, columns=columns) %}
    {% endfor %}
{% endmacro %}


{# `rows` are lists of texts, one for each of `columns`. #}
{% macro _fill_input(relation, columns, rows, replaces) %}
    {% do tidemark._execute('delete from ' ~ relation ~ ' where true') if replaces %}
    {% for part in rows | batch(1000) %}
        {% do tidemark._execute(tidemark._insert(
            relation, tidemark._expressions(columns), tidemark._given_rows(columns, part)
        )) %}
    {% endfor %}
{% endmacro %}


{# A query for `rows`. A text that is the same in all of them is spelled once, which counts in a range of thousands. #}
{% macro _given_rows(columns, rows) %}
    {% set selected, varying = [], [] %}
    {% for texts in zip(*rows) %}
        {% set is_constant = (varying or not loop.last) and texts.count(texts[0]) == texts | length %}
        {% do varying.append(texts) if not is_constant %}
        {% set text = tidemark._literal(texts[0], tidemark._type('text')) if is_constant
            else 'given.column_' ~ varying | length %}
        {% do selected.append(tidemark._given_value(text, columns[loop.index0])) %}
    {% endfor %}
    {{ return('select ' ~ selected | join(', ') ~ ' from ' ~ tidemark._texts(zip(*varying) | list)) }}
{% endmacro %}


{# Lists of texts as the relation `given`, with column_1, column_2 and so on. Most need no escaping. #}
{% macro _texts(rows) %}
    {% set null, tuples, names = tidemark._cast('null', 'text'), [], [] %}
    {% for row in rows %}
        {% set texts = [] %}
        {% for text in row %}
            {% do texts.append(
                null if text is none else "'" ~ text ~ "'" if text.isalnum() else tidemark._literal(text)
            ) %}
        {% endfor %}
        {% do tuples.append('(' ~ texts | join(', ') ~ ')') %}
    {% endfor %}
    {% for text in rows[0] %}
        {% do names.append('column_' ~ loop.index) %}
    {% endfor %}
    {{ return('(' ~ tidemark._sql('literal_rows', tuples | join(',\n'), names | join(', ')) ~ ') as given') }}
{% endmacro %}


{# A text that a person typed, as a value of the column. A time without a zone is UTC. #}
{% macro _given_value(text, column) %}
    {% if column.kind not in ('zoned', 'timestamp') %}
        {# A cast would cut a text short, where an insert refuses it. #}
        {{ return(text if column.kind == 'text' else tidemark._from_text(text, column.type, may_be_bad=true)) }}
    {% endif %}
    {% set zoned = tidemark._from_text(text, tidemark._type('zoned'), may_be_bad=true) %}
    {% set plain = tidemark._from_text(
        'replace(' ~ text ~ ", 'Z', '')", column.type if column.kind == 'timestamp' else tidemark._type('timestamp'),
        may_be_bad=true
    ) %}
    {% set with_offset, without = (zoned, tidemark._sql('with_zone', plain)) if column.kind == 'zoned'
        else (tidemark._without_zone(zoned), plain) %}
    {% set has_offset = tidemark._sql('matches', text, tidemark._literal(':[0-9][0-9]([.][0-9]+)? ?[+-][0-9]')) %}
    {{ return('case when ' ~ has_offset ~ ' then ' ~ with_offset ~ ' else ' ~ without ~ ' end') }}
{% endmacro %}
