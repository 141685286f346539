{#
    A correction reads a load's bytes again with other options. It keeps the load's number, so that the table is as if
    the file had been read rightly in the first place. Streams notice it by the manifest's `_corrected_at`.
#}

{# The outcome for a correction that is to be skipped, or none. #}
{% macro _land_needless_correction(landing, earlier, origin, spool) %}
    {% set outcome = tidemark._land_outcome(earlier, skipped=true) %}
    {% set of_load = ' where _tidemark_load = ' ~ earlier.load_number %}
    {% if tidemark._value('select count(*) from ' ~ landing.table ~ of_load) < earlier.landed_rows %}
        {% set note = 'not read again, which would bring back rows that were deleted. To land it anew, give an --id' %}
    {% elif tidemark._land_reads_the_same(landing, earlier, spool) %}
        {% set note = 'it reads the same with these options' %}
        {% do tidemark._land_extend_manifest(landing, ['reading']) %}
        {% do tidemark._execute(
            'update ' ~ landing.loads ~ ' set reading = ' ~ tidemark._literal(origin.reading) ~ of_load
        ) %}
    {% else %}
        {{ return(none) }}
    {% endif %}
    {% do tidemark._drop_work_tables(landing.table) %}
    {{ return(dict(outcome, notes=[note])) }}
{% endmacro %}


{% macro _land_reads_the_same(landing, earlier, spool) %}
    {% set stored = {} %}
    {% for column in landing.columns %}
        {% do stored.update({column.name | lower: column}) %}
    {% endfor %}
    {% if fromjson(earlier.column_names) != spool.types | list or spool.types | reject('in', stored) | list
        or earlier.landed_rows != spool.parts | sum(attribute='rows')
        or earlier.unreadable_rows != (spool.rejects.rows if spool.rejects else 0) %}
        {{ return(false) }}
    {% endif %}

    {% for part in spool.parts %}
        {% for name in part.columns if not tidemark._land_fits(spool.types[name], stored[name]) %}
            {{ return(false) }}
        {% endfor %}
        {% set values = tidemark._land_values(part, spool.types, stored) %}
        {% set differing %}
            select count(*) from (
                select {{ values.values() | join(', ') }} from {{ tidemark._command_sql('spooled_rows', part) }}
                except distinct
                select {{ values | join(', ') }} from {{ landing.table }}
                where _tidemark_load = {{ earlier.load_number }}
            ) as differing
        {% endset %}
        {% if tidemark._value(differing) %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{# The columns that only the wrong reading had. Left as NULLs, they would empty a model that selects them. #}
{% macro _land_misread_columns(landing, earlier, spool) %}
    {% set wanted, stored = spool.types | list, landing.columns | map(attribute='name') | map('lower') | list %}
    {% for other in tidemark._rows(
        'select distinct column_names from ' ~ landing.loads ~ ' where _tidemark_load <> ' ~ earlier.load_number
    ) %}
        {% do wanted.extend(fromjson(other.column_names)) %}
    {% endfor %}
    {{ return(fromjson(earlier.column_names) | reject('in', wanted) | select('in', stored) | list) }}
{% endmacro %}


{# Makes room for a correction, and returns the facts of the manifest that it keeps or adds. #}
{% macro _land_take_out(landing, earlier, origin) %}
    {% set of_load = ' where _tidemark_load = ' ~ earlier.load_number %}
    {% set query %}
        select
            file_name,
            load_id,
            {{ tidemark._time_text('extracted_at') }} as extracted_at,
            {{ tidemark._time_text('landed_at') }} as landed_at,
            {{ '_key_orders' if '_key_orders' in landing.manifest else 'null' }} as _key_orders
        from {{ landing.loads }}{{ of_load }}
    {% endset %}
    {% set kept = dict(tidemark._row(query), _corrected_at=tidemark._land_now()) %}
    {% for name in ['extracted_at', 'landed_at'] %}
        {% do kept.update({name: kept[name] | replace('T', ' ') | replace('Z', '')}) %}
    {% endfor %}
    {% if origin.expected_rows is none and earlier.expected_rows != earlier.landed_rows %}
        {% do kept.update({'expected_rows': earlier.expected_rows}) %}
    {% endif %}

    {% do tidemark._land_extend_manifest(landing, ['_corrected_at']) %}
    {% do tidemark._delete_load(landing, earlier.load_number) %}
    {{ return(kept) }}
{% endmacro %}
