{#
    The files, by name and digest, that need no reading: the latest load of each name and, unless they are to be
    replayed, those that were rejected. Also the names that have an open failure.
#}
{% macro _pull_known_files(into, tenant, replay) %}
    {% set pull = tidemark._pull_target(into, tenant) %}
    {% set landed %}
        select file_name, sha256, connector, {{ 'reading' if 'reading' in pull.manifest else 'null' }} as reading
        from {{ pull.loads }}
        where _tidemark_load in (
            select max(_tidemark_load) from {{ pull.loads }} where {{ pull.of_tenant }} group by file_name
        )
    {% endset %}
    {% set open %}
        select file_name, sha256, state
        from {{ pull.failed }}
        where {{ pull.of_tenant }} and ended_at is null and file_name is not null
    {% endset %}
    {% set failures = tidemark._rows(open) if pull.has_failed else [] %}
    {% set files = [] %}
    {% for load in (tidemark._rows(landed) if pull.exists else []) %}
        {% do files.append(dict(load, reading=tidemark._land_reading(load))) %}
    {% endfor %}
    {{ return({
        'landed': files,
        'rejected': [] if replay else failures | selectattr('state', 'equalto', 'rejected') | list,
        'failing': failures | map(attribute='file_name') | list,
    }) }}
{% endmacro %}
