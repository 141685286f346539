{#
    A failure is of one file or, with no file_name, of the connector as a whole. It is open while its state is 'failed'
    or 'rejected', and ends as 'landed' or 'superseded'.
#}

{# Records a failure, or counts another attempt at one that is open. #}
{% macro _pull_record_failure(into, tenant, failure) %}
    {% set pull = tidemark._pull_target(into, tenant) %}
    {% set format, now = tidemark._pull_format().failed, tidemark._land_now() %}
    {% if not pull.has_failed %}
        {% do tidemark._land_create_schema(pull.table) %}
        {% do tidemark._create_table(pull.failed, format) %}
    {% endif %}

    {% set is_open = tidemark._pull_is_open(pull, failure.file_name) %}
    {% set earlier = tidemark._row('select failure, sha256, error_class from ' ~ pull.failed ~ ' where ' ~ is_open) %}
    {% if earlier and (earlier.sha256, earlier.error_class) == (failure.sha256, failure.error_class) %}
        {% set count_attempt %}
            update {{ pull.failed }}
            set
                attempts = attempts + 1,
                last_failed_at = {{ tidemark._sql('clock') }},
                state = {{ tidemark._literal(failure.state) }},
                error = {{ tidemark._literal(failure.error) }},
                connector = {{ tidemark._literal(failure.connector) }}
            where failure = {{ earlier.failure }}
        {% endset %}
        {% do tidemark._execute(count_attempt) %}
    {% else %}
        {% do tidemark._execute(tidemark._pull_ending(pull, is_open)) %}
        {% do tidemark._insert_rows(pull.failed, format, [dict(
            failure,
            failure=tidemark._value('select coalesce(max(failure), 0) + 1 from ' ~ pull.failed),
            tenant=tenant,
            attempts=1,
            first_failed_at=now,
            last_failed_at=now
        )]) %}
    {% endif %}
{% endmacro %}


{# Ends the open failure of each name. `load` is the one that made up for it, if one did. #}
{% macro _pull_end_failures(into, tenant, file_names, load=none, sha256=none) %}
    {% set pull = tidemark._pull_target(into, tenant) %}
    {% for name in file_names if pull.has_failed %}
        {% do tidemark._execute(tidemark._pull_ending(pull, tidemark._pull_is_open(pull, name), load, sha256)) %}
    {% endfor %}
{% endmacro %}


{% macro _pull_is_open(pull, file_name) %}
    {{ return(pull.of_tenant ~ ' and ended_at is null and file_name '
        ~ ('is null' if file_name is none else '= ' ~ tidemark._literal(file_name))) }}
{% endmacro %}


{% macro _pull_ending(pull, condition, load=none, sha256=none) -%}
    update {{ pull.failed }}
    set
        state = case
            when {{ 'false' if load is none else 'true' }} and coalesce(sha256 = {{ tidemark._literal(sha256) }}, true)
                then 'landed'
            else 'superseded'
        end,
        ended_at = {{ tidemark._sql('clock') }},
        _tidemark_load = {{ 'null' if load is none else load }}
    where {{ condition }}
{%- endmacro %}


{# What `tidemark status` reports: the open failures of the sources above `streams`, or of all sources. #}
{% macro _failed_loads(streams=none) %}
    {% set sources = graph.sources.values() | list if streams is none else [] %}
    {% for name in streams or [] %}
        {% do sources.extend(tidemark._upstream_sources(tidemark._stream_node(name))) %}
    {% endfor %}

    {% set failures = [] %}
    {% for source in sources | selectattr('meta.tidemark') | unique(attribute='relation_name') %}
        {% set failed = tidemark._beside(tidemark._relation_of(dict(source, alias=source.identifier)), '__failed') %}
        {% set query %}
            select
                {{ tidemark._literal(source.schema ~ '.' ~ source.identifier) }} as {{ tidemark._quote('table') }},
                failure, source, tenant, file_name, sha256, state, error_class, error, attempts,
                {{ tidemark._time_text('first_failed_at') }} as first_failed_at,
                {{ tidemark._time_text('last_failed_at') }} as last_failed_at
            from {{ failed }}
            where ended_at is null
            order by failure
        {% endset %}
        {% do failures.extend(tidemark._rows(query)) if tidemark._columns_of(failed) %}
    {% endfor %}
    {{ return(failures | sort(attribute='source')) }}
{% endmacro %}
