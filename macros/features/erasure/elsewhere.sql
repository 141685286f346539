{#
    dbt's graph shows no clone, and no model that is disabled or gone. So an erasure asks every other ledger in the
    database, and every table in which a snapshot or derived model keeps its progress. One that was copied from an
    erased stream, or has read one, has a `mark` of its ledger: a batch with the same time.
#}
{% macro _left_elsewhere(erasures, erased_at) %}
    {% set ledgers = erasures | map(attribute='past.ledgers') | sum(start=[]) | map(attribute='relation') | list %}
    {% set names, paths, left = erasures | map(attribute='past.names') | sum(start=[]), [], [] %}
    {% for erasure in erasures %}
        {% do paths.append(erasure.stream.node.schema ~ '.' ~ erasure.stream.node.alias) %}
    {% endfor %}
    {% set traces = tidemark._traces(erasures[0].stream, ledgers) %}

    {# Streams first, since a follower may have the rows from one of those. #}
    {% for kind in [traces | rejectattr('is_follower') | list, traces | selectattr('is_follower') | list] if kind %}
        {% set wanted, marks = kind | map(attribute='marks') | sum(start=[]) | map('first') | unique | join(', '), [] %}
        {% for ledger in ledgers %}
            {% do marks.extend(tidemark._marks_in(ledger, 'batch in (' ~ wanted ~ ')')) %}
        {% endfor %}
        {% for trace in kind if tidemark._may_have_rows_of(trace, erased_at) and (
            trace.marks | select('in', marks) | list or trace.above.values() | select('in', paths) | list
            or (trace.is_here and trace.above | select('in', names) | list)
        ) %}
            {% do ledgers.append(trace.table) %}
            {% do left.append(trace.name ~ (
                ': no model builds it. Drop its tables, or enable its model and repeat this' if trace.is_here
                else ': a clone or another target has it. Erase there too, or drop its tables'
            )) %}
        {% endfor %}
    {% endfor %}
    {{ return(left) }}
{% endmacro %}


{# Whether a stream with this `past` had rows at the time of an erasure, and has not been erased from since. #}
{% macro _may_have_rows_of(past, erased_at) %}
    {{ return(past.since and past.since < erased_at and not past.erasures | select('ge', erased_at) | list) }}
{% endmacro %}


{#
    A past for each ledger and table of progress that is not this project's, nor among `ledgers`. It has that `table`,
    its `marks`, the `name` of the table of its rows, and whether it `is_here` in the project's schemas. An `origin`
    that is a clone answers only for those.
#}
{% macro _traces(origin, ledgers) %}
    {% set own, known, schemas = ledgers | list, {}, {} %}
    {% for node in graph.nodes.values() if node.resource_type in ('model', 'snapshot') %}
        {% do schemas.update({node.schema | lower: true}) if node.resource_type == 'model' %}
        {% do own.append(tidemark._progress_table(tidemark._relation_of(node))) if tidemark._is_follower(node) %}
        {% do own.append(tidemark._beside(tidemark._relation_of(node), '__batches'))
            if node.config.materialized == 'incremental_versioned' %}
    {% endfor %}
    {% for relation in own %}
        {% do known.update({tidemark._path_of(relation): true}) %}
    {% endfor %}

    {% set is_clone, traces = tidemark._cloned_from(origin), [] %}
    {% for schema, pairs in tidemark._bookkeeping_tables(origin.table, known).items()
        if schema in schemas or not is_clone %}
        {% set catalog, erasures = tidemark._catalog(pairs | sum(start=[])), [] %}
        {% for table, rows in pairs if rows.identifier in catalog %}
            {% set columns = catalog.get(table.identifier, []) %}
            {% set names = columns | map(attribute='name') | list %}
            {% set trace = {'table': table, 'name': schema ~ '.' ~ rows.identifier, 'is_here': schema in schemas} %}
            {% if '_layout' in names %}
                {% set past = tidemark._past([{'relation': table, 'columns': columns}]) %}
                {% do erasures.extend(past.erasures) if not trace.is_here %}
                {% do traces.append(dict(past, marks=past.positions + [past.first], **trace)) if past.first %}
            {% elif 'stream' in names and 'recorded_at' in names %}
                {# An erasure in another target's schema has reached the followers there too. #}
                {% set marks = tidemark._marks_in(table, 'recorded_at is not null') %}
                {% do traces.append(dict(
                    trace, marks=marks, since=marks | map('last') | min, erasures=erasures, above={}, is_follower=true
                )) if marks %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(traces) }}
{% endmacro %}


{# By schema, each ledger and then each table of progress whose path is not `known`, with the table of its rows. #}
{% macro _bookkeeping_tables(neighbour, known) %}
    {% set database, by_schema = neighbour.database, {} %}
    {% set listed = tidemark._sql('tables', tidemark._quote(database), tidemark._literal(database), neighbour) %}
    {% for row in tidemark._rows('select * from (' ~ listed ~ ") as listed where table_name like '%batches%' "
        ~ "or table_name like '%progress' order by table_schema, table_name like '%progress', table_name") %}
        {% set name = tidemark._full_match('(.+)__batches(__old_[0-9]{17})?|_(.+)__progress', row.table_name) %}
        {% set place = {'database': database, 'schema': row.table_schema} %}
        {% set table = tidemark._relation_of(dict(place, alias=row.table_name)) %}
        {% do by_schema.setdefault(row.table_schema | lower, []).append([
            table, tidemark._relation_of(dict(place, alias=name[3] or name[1] ~ '__journal' ~ name[2])),
        ]) if name and tidemark._path_of(table) not in known %}
    {% endfor %}
    {{ return(by_schema) }}
{% endmacro %}


{% macro _marks_in(table, condition) %}
    {% set marks = [] %}
    {% for row in tidemark._rows(
        'select batch, ' ~ tidemark._time_text('recorded_at') ~ ' as written from ' ~ table ~ ' where ' ~ condition
    ) %}
        {% do marks.append([row.batch, row.written]) %}
    {% endfor %}
    {{ return(marks) }}
{% endmacro %}
