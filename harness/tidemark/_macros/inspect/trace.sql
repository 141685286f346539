{#
    What `tidemark trace` reports: the revisions of one key, oldest first, and what is built on the stream. It has the
    newest `limit` of them and the current one, and counts the rest as `omitted`.
#}
{% macro _trace_report(name, key, limit=1000) %}
    {% set stream = tidemark._open_stream(name) %}
    {% set conditions = [] %}
    {% for literal in tidemark._typed_values(stream, stream.key, key, 'key') %}
        {% do conditions.append(stream.key[loop.index0].sql ~ ' = ' ~ literal) %}
    {% endfor %}
    {% set is_wanted = conditions | join(' and ') %}

    {% set position = tidemark._position_text(stream.cursor) if stream.cursor else 'null' %}
    {% set position = "'{' || " ~ tidemark._sql('json_string', tidemark._partition_name(stream)) ~ " || ': ' || "
        ~ tidemark._position_json(stream.cursor) ~ " || '}'" if stream.partition else position %}

    {% set query %}
        with revisions as (
            select
                {{ tidemark._list(stream.row) }}, _tidemark_batch, _tidemark_verdict, _tidemark_withdraws,
                {{ tidemark._cast('null', 'text') }} as _tidemark_problem
            from {{ stream.journal }} where {{ is_wanted }}

            union all

            select
                {{ tidemark._list(stream.row) }}, _tidemark_batch,
                {{ dbt.split_part('_tidemark_reason', "':'", 1) }}, null, _tidemark_problem
            from {{ stream.quarantine }} where {{ is_wanted }}
        ),

        marked as (
            select revisions.*, stored._tidemark_batch is not null as _tidemark_is_stored
            from revisions
            left join (select * from {{ tidemark._states(stream) }} as key_state where {{ is_wanted }}) as stored
                on
                    {{ tidemark._match(stream.identity, 'stored', 'revisions') }}
                    and stored._tidemark_batch = revisions._tidemark_batch
        ),

        described as (
            select
                {{ tidemark._as_texts(stream.columns, 'value') }},
                {{ position }} as position,
                {{ tidemark._position_text(stream.version) if stream.version
                    else tidemark._cast('_tidemark_batch', 'text') }} as version,
                _tidemark_deleted as deleted,
                _tidemark_batch as batch,
                _tidemark_verdict as verdict,
                _tidemark_problem as reason,
                _tidemark_withdraws as withdraws,
                _tidemark_verdict in ('applied', 'corrected', 'stale') and _tidemark_is_stored as is_current,
                row_number() over (
                    order by
                        _tidemark_batch,
                        {{ tidemark._list(stream.place + stream.identity, 'revisions', ' nulls last') }}
                ) as nth,
                count(*) over () as total,
                max(case
                    when _tidemark_verdict in ('applied', 'corrected', 'stale', 'retracted') then _tidemark_batch
                end) over () as last_written
            from marked as revisions
        )

        select
            described.*,
            ledger.run_id,
            ledger.transform_version,
            {{ tidemark._time_text('ledger.recorded_at') }} as recorded_at
        from described
        inner join {{ stream.ledger }} as ledger on described.batch = ledger.batch
        where described.nth > described.total - {{ limit }} or described.is_current
        order by described.nth
    {% endset %}

    {% set landing = tidemark._landing_of(stream) %}
    {% set rows, revisions = tidemark._rows(query), [] %}
    {% for row in rows %}
        {% set revision = {'row': tidemark._values_of(row, stream.columns, 'value')} %}
        {% for name in [
            'position', 'version', 'verdict', 'reason', 'deleted', 'is_current',
            'batch', 'withdraws', 'run_id', 'transform_version', 'recorded_at',
        ] %}
            {% do revision.update({name: row[name]}) %}
        {% endfor %}
        {% do revisions.append(dict(revision, origin=tidemark._origin(landing, revision.row) if landing else none)) %}
    {% endfor %}

    {{ return({
        'name': stream.name,
        'key': dict(zip(stream.key | map(attribute='name'), key)),
        'revisions': revisions,
        'omitted': rows[0].total - rows | length if rows else 0,
        'downstream': tidemark._downstream(stream, (rows and rows[0].last_written) or 0),
    }) }}
{% endmacro %}


{#
    The landed table that the stream reads, and its own columns that hold the load and the line;
    none if it reads no single one.
#}
{% macro _landing_of(stream) %}
    {% set tables = [] %}
    {% for source in tidemark._upstream_sources(stream.node) %}
        {% set table = tidemark._relation_of(dict(source, alias=source.identifier)) %}
        {% do tables.append(table) if tidemark._columns_of(tidemark._beside(table, '__loads')) %}
    {% endfor %}

    {% set roles = {'_tidemark_load': '_tidemark_load', '_tidemark_line': '_tidemark_line'} %}
    {% set query = tidemark._with_saved_query(stream).query if tables else none %}
    {% for expression, column in zip(query.scans[0].expressions if query and query.scans else [], stream.cursor) %}
        {% do roles.update({expression.split('.')[-1]: column.name}) %}
    {% endfor %}
    {% if tables | length != 1 or not tidemark._find_column(stream.columns, roles['_tidemark_load']) %}
        {{ return(none) }}
    {% endif %}
    {{ return({
        'table': tables[0],
        'columns': tidemark._columns_of(tables[0]),
        'load_columns': tidemark._columns_of(tidemark._beside(tables[0], '__loads')),
        'load': roles['_tidemark_load'],
        'line': roles['_tidemark_line'],
    }) }}
{% endmacro %}


{# The load that a row came in and, if the model keeps _tidemark_line, the row as it was landed. #}
{% macro _origin(landing, row) %}
    {% set load, line = row[landing.load], row.get(landing.line) %}
    {% set of_load = ' where _tidemark_load = ' ~ load | int %}
    {% set listed = tidemark._row('select ' ~ tidemark._as_texts(landing.load_columns, 'value') ~ ' from '
        ~ tidemark._beside(landing.table, '__loads') ~ of_load) %}
    {% if not listed %}
        {{ return(none) }}
    {% endif %}

    {% set facts = tidemark._values_of(listed, landing.load_columns, 'value') %}
    {% set original = tidemark._row('select ' ~ tidemark._as_texts(landing.columns, 'value') ~ ' from ' ~ landing.table
        ~ of_load ~ ' and _tidemark_line = ' ~ line | int) if line is not none else none %}
    {% set values = tidemark._values_of(original, landing.columns, 'value') if original else none %}
    {{ return({
        'table': landing.table.schema ~ '.' ~ landing.table.identifier,
        'load': load | int,
        'file': facts.file_name,
        'sha256': facts.sha256,
        'extracted_at': facts.extracted_at,
        'connector': fromjson(facts.connector) if facts.get('connector') else none,
        'line': line | int if line is not none else none,
        'original': dict(values.items() | rejectattr(0, 'in', ['_tidemark_load', '_tidemark_line']))
            if values else none,
    }) }}
{% endmacro %}
