{#
    The manifests of the landed tables that a stream reads, each as its `relation` and `columns`. A stream in between
    keeps what it has read, so the search ends there. They are looked up once in a run.
#}
{% macro _manifests_above(stream) %}
    {% set memory, name = tidemark._memory(), '_tidemark_manifests_' ~ stream.node.unique_id %}
    {% if name in memory %}
        {{ return(memory[name]) }}
    {% endif %}

    {% set by_schema, found = {}, {} %}
    {% set streams = tidemark._stream_nodes() | map(attribute='unique_id') | list %}
    {% for source in tidemark._upstream_sources(stream.node, skip=streams)
        if tidemark._bytes(source.identifier ~ '__loads') | length <= tidemark._engine().longest_name %}
        {% do by_schema.setdefault((source.database, source.schema | lower), []).append(
            tidemark._beside(tidemark._source_table(source), '__loads')
        ) %}
    {% endfor %}
    {% for manifests in by_schema.values() %}
        {% set catalog = tidemark._catalog(manifests) %}
        {% for manifest in manifests if manifest.identifier in catalog %}
            {% do found.update({manifest | string: {'relation': manifest, 'columns': catalog[manifest.identifier]}}) %}
        {% endfor %}
    {% endfor %}
    {% do memory.update({name: found.values() | list}) %}
    {{ return(memory[name]) }}
{% endmacro %}


{# Those of them that have the column `name`, which a manifest gains when it first needs it. #}
{% macro _manifests_with(stream, name) %}
    {% set found = [] %}
    {% for manifest in tidemark._manifests_above(stream) if tidemark._find_column(manifest.columns, name) %}
        {% do found.append(manifest.relation) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _source_table(source) %}
    {{ return(tidemark._relation_of(dict(source, schema=source.schema | lower, alias=source.identifier | lower))) }}
{% endmacro %}


{# The landed table that `name` means, as SCHEMA.TABLE, or none. #}
{% macro _landed_table(name) %}
    {% set path = (name | string | lower).split('.') %}
    {% if path | length != 2 or tidemark._nodes_called(name, tidemark._stream_nodes()) %}
        {{ return(none) }}
    {% endif %}
    {% set table = tidemark._relation_of({'database': target.database, 'schema': path[0], 'alias': path[1]}) %}
    {{ return(table if tidemark._columns_of(tidemark._beside(table, '__loads')) else none) }}
{% endmacro %}
