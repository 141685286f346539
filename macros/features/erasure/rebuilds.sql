{# The package's on-run-end hook, by which plain dbt crosses the tables that it has rebuilt off an erasure's listing. #}
{% macro _note_rebuilds(results) %}
    {% set built = [] %}
    {% for result in results if result.status == 'success' and 'WAITING' not in result.message | string %}
        {% set node = graph.nodes.get(result.node.unique_id) %}
        {% do built.append(node) if node and node.resource_type in ('model', 'snapshot')
            and node.config.materialized not in ('view', 'incremental_versioned') %}
    {% endfor %}
    {% do tidemark._note_in_listings(built) if built and flags.WHICH != 'clone' %}
    {{ return('') }}
{% endmacro %}


{# It sends nothing unless one of the `built` nodes may be listed, and writes only where it has the right to. #}
{% macro _note_in_listings(built) %}
    {% set ids, by_schema = [], {} %}
    {% for node in built if flags.FULL_REFRESH or not tidemark._is_follower(node) or tidemark._children(node) %}
        {% do ids.append(node.unique_id) %}
    {% endfor %}
    {% set streams = tidemark._walk({'unique_id': '', 'name': 'the run', 'depends_on': {'nodes': ids}},
        tidemark._dependencies) | selectattr('config.materialized', 'equalto', 'incremental_versioned') | list %}
    {% if not streams or tidemark._reads_a_sample() or not tidemark._has_engine() %}
        {{ return(none) }}
    {% endif %}

    {% for stream in streams %}
        {% set table = tidemark._table({'relation': tidemark._relation_of(stream)}, 'clearing') %}
        {% do by_schema.setdefault(stream.database ~ '.' ~ stream.schema, []).append((stream, table)) %}
    {% endfor %}
    {% for pairs in by_schema.values() %}
        {% set catalog = tidemark._catalog(pairs | map('last') | list) %}
        {% for stream, table in pairs if table.identifier in catalog %}
            {% set may_write = tidemark._sql('may_create', table, table.identifier) %}
            {% do tidemark._note_in_listing(stream, table, built) if not may_write or tidemark._value(may_write) %}
        {% endfor %}
    {% endfor %}
    {% do adapter.commit() %}
{% endmacro %}


{# What is built from a listed table is listed too. A stream keeps a listing of its own, so it does not count. #}
{% macro _note_in_listing(origin, table, built) %}
    {% set before, start = tidemark._listing(table), tidemark._iso_text(run_started_at) %}
    {% set listing = dict(before) %}
    {% for node in built if listing and not tidemark._is_erased_with_input(node) %}
        {% set path, by, sources = tidemark._path_of_node(node), tidemark._rebuilt_by(origin, node), [] %}
        {% for above in tidemark._listed_among(tidemark._walk(node, tidemark._dependencies), listing)
            if above.config.materialized != 'incremental_versioned' or tidemark._is_derived(above) %}
            {% do sources.append(above) %}
        {% endfor %}
        {% if sources and path not in listing %}
            {% do listing.update(tidemark._listed(node, start)) %}
        {% elif not sources and path in listing and listing[path].since < start %}
            {% do listing.pop(path) if by == 'run' or (by == 'refresh' and flags.FULL_REFRESH) %}
        {% endif %}
    {% endfor %}
    {% do tidemark._record_clearing(table, listing, before) %}
    {% do tidemark._record_clearing(table, before, listing, start) %}
{% endmacro %}
