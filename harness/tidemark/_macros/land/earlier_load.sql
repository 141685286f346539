{# The load that already holds these bytes, a `refusal`, or none if they should be landed. #}
{% macro _land_earlier_load(into, origin) %}
    {% set landing = tidemark._land_target(into) %}
    {{ return(landing if landing.refusal else tidemark._land_repeat(landing, origin)) }}
{% endmacro %}


{# Without an id, only the latest load of a name counts: content that returns to an earlier state is news. #}
{% macro _land_repeat(landing, origin) %}
    {% if not landing.exists %}
        {{ return(none) }}
    {% endif %}
    {% set column = 'file_name' if origin.load_id is none else 'load_id' %}
    {% set latest = tidemark._land_latest(landing, column ~ ' = ' ~ tidemark._literal(origin[column])
        ~ ' and ' ~ tidemark._land_is_of(origin.tenant)) %}
    {% if latest and latest.sha256 == origin.sha256 %}
        {{ return(tidemark._land_outcome(latest, skipped=true)) }}
    {% elif latest and origin.load_id is not none %}
        {{ return({'refusal': "the id '" ~ origin.load_id ~ "' belongs to load " ~ latest.load_number ~ ' of '
            ~ landing.name ~ ', which had other bytes. If this is a new delivery, give it a new --id.'}) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# Loads are only ever compared with those of the same tenant. What `land` stores has none. #}
{% macro _land_is_of(tenant) %}
    {{ return('tenant is null' if tenant is none else 'tenant = ' ~ tidemark._literal(tenant)) }}
{% endmacro %}


{% macro _land_latest(landing, condition='true') %}
    {% set query %}
        select
            _tidemark_load as load_number,
            sha256,
            {{ tidemark._time_text('extracted_at') }} as extracted_at,
            landed_rows,
            unreadable_rows,
            expected_rows,
            column_names,
            connector,
            {{ 'reading' if 'reading' in landing.manifest else 'null' }} as reading
        from {{ landing.loads }}
        where {{ condition }}
        order by _tidemark_load desc
        limit 1
    {% endset %}
    {{ return(tidemark._row(query)) }}
{% endmacro %}


{% macro _land_outcome(load, skipped) %}
    {{ return({
        'skipped': skipped,
        'load': load.load_number,
        'extracted_at': load.extracted_at,
        'rows_landed': load.landed_rows,
        'lines_rejected': load.unreadable_rows,
        'reading': tidemark._land_reading(load),
    }) }}
{% endmacro %}


{# The options that a load was read with, or none. A manifest without the column still has those of a connector. #}
{% macro _land_reading(load) %}
    {% if load.reading or not load.connector %}
        {{ return(fromjson(load.reading) if load.reading else none) }}
    {% endif %}
    {% set options = {} %}
    {% for name, value in fromjson(load.connector).get('reading', {}).items() if value and name != 'allow_missing' %}
        {% do options.update({name: value}) %}
    {% endfor %}
    {{ return(options) }}
{% endmacro %}
