{# Stores a spool as the next load of `into`. The caller commits, so that it can add more to the same transaction. #}
{% macro _land_spool(into, origin, spool, allow_missing) %}
    {% set landing = tidemark._land_target(into) %}
    {% set verdict = landing if landing.refusal else tidemark._land_repeat(landing, origin) %}
    {% if verdict %}
        {{ return(verdict) }}
    {% endif %}
    {% set changes = tidemark._land_column_changes(landing, origin.tenant, spool, allow_missing) %}
    {% if changes.problems %}
        {% do tidemark._drop_work_tables(landing.table) %}
        {{ return({'refusal': changes.problems | join('\nAlso, ')}) }}
    {% endif %}

    {% set width = landing.columns | length + changes.added | length %}
    {% do tidemark._execute(tidemark._command_sql('before_bulk_load', spool.parts, width)) %}
    {% do tidemark._land_create_missing(landing, spool.types) %}
    {% for name in changes.added if landing.exists %}
        {% do tidemark._alter(landing.table, 'add column ' ~ tidemark._land_definition(name, spool.types[name])) %}
    {% endfor %}
    {% if origin.tenant is not none and '_tidemark_tenant' not in changes.stored %}
        {% do tidemark._alter(landing.table, 'add column ' ~ tidemark._land_definition('_tidemark_tenant', 'text')) %}
    {% endif %}

    {% set load = tidemark._value('select coalesce(max(_tidemark_load), 0) + 1 from ' ~ landing.loads) %}
    {% set table = tidemark._load_target(landing, 'table') %}
    {% for part in spool.parts %}
        {% do tidemark._execute(tidemark._land_insert(
            table, load, part, spool.types, changes.stored, origin.tenant
        )) %}
    {% endfor %}
    {% if spool.rejects %}
        {% set rejects = tidemark._load_target(landing, 'rejects') %}
        {% do tidemark._execute(tidemark._land_insert(rejects, load, spool.rejects)) %}
    {% endif %}
    {% set loads = tidemark._load_target(landing, 'loads') %}
    {% do tidemark._land_record(loads, load, origin, spool) %}

    {{ return(dict(
        tidemark._land_outcome(tidemark._land_latest({'loads': loads}), skipped=false),
        added_columns=changes.added if landing.exists else [],
        missing_columns=changes.missing
    )) }}
{% endmacro %}


{% macro _land_insert(relation, load, part, types={}, stored={}, tenant=none) %}
    {% set names, values = ([], []) if tenant is none else (['_tidemark_tenant'], [tidemark._literal(tenant)]) %}
    {% for name in part.columns %}
        {% set value, type = 'value_' ~ loop.index, types.get(name, 'text') %}
        {% if type != 'text' and name in stored and stored[name].kind == 'text' %}
            {% set value = tidemark._as_text(tidemark._column(value, type)) %}
        {% endif %}
        {% do names.append(tidemark._quote(name)) %}
        {% do values.append(value) %}
    {% endfor %}
    insert into {{ relation }} ({{ (names + ['_tidemark_load', '_tidemark_line']) | join(', ') }})
    select {{ (values + [load, 'line']) | join(', ') }}
    from {{ tidemark._command_sql('spooled_rows', part) }}
{% endmacro %}


{% macro _land_record(loads, load, origin, spool) %}
    {% set format = tidemark._land_format() %}
    {% set now = tidemark._land_now() %}
    {% set rows = spool.parts | sum(attribute='rows') %}
    {% do tidemark._insert_rows(loads, format.loads, [dict(
        origin,
        _tidemark_load=load,
        extracted_at=origin.extracted_at or now,
        expected_rows=rows if origin.expected_rows is none else origin.expected_rows,
        unreadable_rows=spool.rejects.rows if spool.rejects else 0,
        landed_rows=rows,
        landed_at=now,
        column_names=tojson(spool.types | list),
        format_version=format.version
    )]) %}
{% endmacro %}


{# The warehouse's clock, as the text of a timestamp literal. #}
{% macro _land_now() %}
    {% set now = tidemark._value('select ' ~ tidemark._time_text(tidemark._sql('clock'))) %}
    {{ return(now | replace('T', ' ') | replace('Z', '')) }}
{% endmacro %}
