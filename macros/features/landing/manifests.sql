{# Where the manifests would be, if a stream's sources were landed. A stream in between keeps what it has read. #}
{% macro _possible_manifests(stream) %}
    {% set streams, manifests = tidemark._stream_nodes() | map(attribute='unique_id') | list, {} %}
    {% for source in tidemark._upstream_sources(stream.node, skip=streams)
        if tidemark._engine().has_landed_tables
            and tidemark._bytes(source.identifier ~ '__loads') | length <= tidemark._engine().longest_name %}
        {% set manifest = tidemark._beside(tidemark._source_table(source), '__loads') %}
        {% do manifests.update({manifest | string: manifest}) %}
    {% endfor %}
    {{ return(manifests.values() | list) }}
{% endmacro %}


{# Those that exist, each as its `relation` and `columns`. They are looked up once in a run. #}
{% macro _manifests_above(stream) %}
    {% set memory, name = tidemark._memory(), '_tidemark_manifests_' ~ stream.node.unique_id %}
    {% if name not in memory %}
        {% set possible, found = tidemark._possible_manifests(stream), [] %}
        {% set listed = stream.listed or tidemark._survey(possible).listed %}
        {% for table in possible if listed[table | string] %}
            {% do found.append({'relation': table, 'columns': tidemark._as_columns(listed[table | string], table)}) %}
        {% endfor %}
        {% do memory.update({name: found}) %}
    {% endif %}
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
