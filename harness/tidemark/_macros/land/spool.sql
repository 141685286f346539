{#
    Stores a spool as the next load of `into`, or in the place of the load that it corrects. The caller commits, so that
    it can add more to the same transaction.
#}
{% macro _land_spool(into, origin, spool, allow_missing) %}
    {% set landing = tidemark._land_target(into) %}
    {% set repeat = landing if landing.refusal else tidemark._land_repeat(landing, origin) %}
    {% if repeat and (repeat.refusal or not origin.may_correct) %}
        {{ return(repeat) }}
    {% endif %}
    {% set earlier = tidemark._land_latest(landing, '_tidemark_load = ' ~ repeat.load) if repeat else none %}
    {% set needless = earlier and tidemark._land_needless_correction(landing, earlier, origin, spool) %}
    {% if needless %}
        {{ return(needless) }}
    {% endif %}

    {% set load = repeat.load if repeat else 1 if not landing.has_loads
        else tidemark._value('select coalesce(max(_tidemark_load), 0) + 1 from ' ~ landing.loads) %}
    {% set changes = tidemark._land_column_changes(landing, origin.tenant, spool, allow_missing, load) %}
    {% if changes.problems %}
        {% do tidemark._drop_work_tables(landing.table) %}
        {{ return({'refusal': changes.problems | join('\nAlso, ')}) }}
    {% endif %}

    {% set width = landing.columns | length + changes.added | length %}
    {% do tidemark._execute(tidemark._command_sql('before_bulk_load', spool.parts, width)) %}
    {% do tidemark._land_create_missing(landing, spool.types) %}
    {% for name in changes.retyped + (tidemark._land_misread_columns(landing, earlier, spool) if earlier else []) %}
        {% do tidemark._alter(landing.table, 'drop column ' ~ tidemark._quote(name)) %}
    {% endfor %}
    {% for name in changes.added + changes.retyped if landing.exists %}
        {% do tidemark._alter(landing.table, 'add column ' ~ tidemark._land_definition(name, spool.types[name])) %}
    {% endfor %}
    {% if origin.tenant is not none and '_tidemark_tenant' not in changes.stored %}
        {% do tidemark._alter(landing.table, 'add column ' ~ tidemark._land_definition('_tidemark_tenant', 'text')) %}
    {% endif %}

    {% set kept = tidemark._land_take_out(landing, earlier, origin) if earlier else {} %}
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
    {% do tidemark._land_record(loads, load, dict(origin, **kept), spool) %}

    {% set recorded = tidemark._land_latest({'loads': loads, 'manifest': ['reading']}, '_tidemark_load = ' ~ load) %}
    {{ return(dict(
        tidemark._land_outcome(recorded, skipped=false),
        corrected=earlier is not none,
        notes=['its rows replace those of the earlier reading, also in streams'] if earlier else [],
        added_columns=changes.added if landing.exists else [],
        missing_columns=changes.missing
    )) }}
{% endmacro %}


{% macro _land_insert(relation, load, part, types={}, stored={}, tenant=none) %}
    {% set values = tidemark._land_values(part, types, stored) %}
    {% do values.update({'_tidemark_tenant': tidemark._literal(tenant)}) if tenant is not none %}
    {{ return(tidemark._insert(relation, values | list + ['_tidemark_load'], 'select ' ~ values.values() | join(', ')
        ~ ', ' ~ load ~ '\nfrom ' ~ tidemark._command_sql('spooled_rows', part))) }}
{% endmacro %}


{% macro _land_record(loads, load, origin, spool) %}
    {% set format = tidemark._land_format() %}
    {% set now = tidemark._land_now() %}
    {% set rows = spool.parts | sum(attribute='rows') %}
    {% set types = format.loads.copy() %}
    {% for name, type in format.seldom.items() if origin.get(name) %}
        {% do types.update({name: type}) %}
    {% endfor %}
    {% do tidemark._insert_rows(loads, types, [dict(
        origin,
        _tidemark_load=load,
        extracted_at=origin.extracted_at or now,
        expected_rows=rows if origin.expected_rows is none else origin.expected_rows,
        unreadable_rows=spool.rejects.rows if spool.rejects else 0,
        landed_rows=rows,
        landed_at=origin.get('landed_at') or now,
        column_names=tojson(spool.types | list),
        format_version=format.version
    )]) %}
{% endmacro %}
