{# A landed table, its manifest and its rejected lines. Their columns are a stored format: only ever add to them. #}

{# A manifest gets the `seldom` columns when it first needs them. #}
{% macro _land_format() %}
    {{ return({
        'version': 1,
        'loads': {
            '_tidemark_load': 'integer',
            'file_name': 'text',
            'sha256': 'text',
            'extracted_at': 'timestamp',
            'expected_rows': 'integer',
            'unreadable_rows': 'integer',
            'landed_rows': 'integer',
            'landed_at': 'timestamp',
            'load_id': 'text',
            'column_names': 'text',
            'details': 'text',
            'format_version': 'integer',
            'tenant': 'text',
            'connector': 'text',
            'reading': 'text',
        },
        'seldom': {'_corrected_at': 'timestamp', '_key_orders': 'text'},
        'rejects': {'_tidemark_load': 'integer', '_tidemark_line': 'integer', 'line_text': 'text', 'reason': 'text'},
    }) }}
{% endmacro %}


{% macro _land_table(into) %}
    {% set path = into.split('.') %}
    {{ return(api.Relation.create(
        database=path[-3] if path | length > 2 else target.database or none,
        schema=path[-2] | lower,
        identifier=path[-1] | lower,
        type='table'
    )) }}
{% endmacro %}


{# Locks the table named by `into`, and returns its relations and columns, and a `refusal` if it cannot take a load. #}
{% macro _land_target(into) %}
    {% set table = tidemark._land_table(into) %}
    {% set longest = tidemark._engine().longest_name %}
    {% if [(table.identifier ~ '__rejects').encode() | length, table.schema.encode() | length] | max > longest %}
        {{ return({'refusal': into ~ ' is too long a name: with __rejects after it, a table name may have '
            ~ longest ~ ' bytes. Choose a shorter one.'}) }}
    {% elif table.identifier.endswith(('__loads', '__rejects', '__tokens', '__failed')) %}
        {{ return({'refusal': into ~ ' is a name kept for the records of another table. Choose another ending.'}) }}
    {% endif %}

    {% set loads, rejects = tidemark._beside(table, '__loads'), tidemark._beside(table, '__rejects') %}
    {% do tidemark._lock(table) %}
    {% set catalog = tidemark._catalog([table, loads, rejects]) %}
    {% set exists = table.identifier in catalog %}
    {% set manifest = catalog.get(loads.identifier, []) | map(attribute='name') | list %}
    {% if (exists or manifest) and 'format_version' not in manifest %}
        {{ return({'refusal': (into if exists else into ~ '__loads')
            ~ ' exists, and was not made by landing files. Land into another table.'}) }}
    {% elif manifest and not exists and tidemark._value('select count(*) from ' ~ loads) %}
        {{ return({'refusal': into ~ ' is gone, but ' ~ into ~ '__loads still lists its loads. Restore it, or drop '
            ~ into ~ '__loads and ' ~ into ~ '__rejects to start again from load 1.'}) }}
    {% endif %}
    {% set version = tidemark._value('select max(format_version) from ' ~ loads) if exists else none %}
    {% if version and version > tidemark._land_format().version %}
        {{ return({'refusal': into ~ ' ' ~ tidemark._newer_format(version, tidemark._land_format().version)}) }}
    {% endif %}
    {{ return({
        'name': into,
        'table': table,
        'loads': loads,
        'rejects': rejects,
        'exists': exists,
        'has_loads': loads.identifier in catalog,
        'manifest': manifest,
        'has_rejects': rejects.identifier in catalog,
        'columns': catalog.get(table.identifier, []),
    }) }}
{% endmacro %}


{% macro _land_create_missing(landing, types) %}
    {% set format = tidemark._land_format() %}
    {% if not landing.has_loads %}
        {% do tidemark._land_create_schema(landing.table) %}
        {% do tidemark._create_table(landing.loads, format.loads, primary_key='_tidemark_load') %}
    {% endif %}
    {% do tidemark._land_extend_manifest(landing, ['reading']) if landing.has_loads %}
    {% if not landing.exists %}
        {% do tidemark._create_table(landing.table, dict(types, _tidemark_load='integer', _tidemark_line='integer')) %}
    {% endif %}
    {% if not landing.has_rejects %}
        {% do tidemark._create_table(landing.rejects, format.rejects) %}
    {% endif %}
{% endmacro %}


{% macro _land_extend_manifest(landing, names) %}
    {% set types = dict(tidemark._land_format().loads, **tidemark._land_format().seldom) %}
    {% for name in names if name not in landing.manifest %}
        {% do tidemark._alter(landing.loads, 'add column ' ~ tidemark._land_definition(name, types[name])) %}
    {% endfor %}
{% endmacro %}


{% macro _land_definition(name, type) %}
    {{ return(tidemark._quote(name) ~ ' ' ~ tidemark._type(type)) }}
{% endmacro %}


{# Looks first, because even `if not exists` takes a right that a loader's role may lack. #}
{% macro _land_create_schema(table) %}
    {% set lookup %}
        select count(*) from {{ tidemark._command_sql('schemata', table) }}
        where
            lower(catalog_name) = lower({{ tidemark._literal(table.database) }})
            and schema_name = {{ tidemark._literal(table.schema) }}
    {% endset %}
    {% if not tidemark._value(lookup) %}
        {# The first loads of two tables may both get here. #}
        {% do tidemark._lock(table.incorporate(path={'identifier': '_tidemark_schema'})) %}
        {% do tidemark._execute('create schema if not exists ' ~ tidemark._command_sql('schema_name', table)) %}
    {% endif %}
{% endmacro %}


{# The warehouse's clock, as the text of a timestamp literal. #}
{% macro _land_now() %}
    {% set now = tidemark._value('select ' ~ tidemark._time_text(tidemark._sql('clock'))) %}
    {{ return(now | replace('T', ' ') | replace('Z', '')) }}
{% endmacro %}
