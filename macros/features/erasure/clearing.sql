{#
    The tables below a stream that an erasure cannot clear itself: plain models, snapshots and the like. It lists them
    beside the stream, where each stays until a later row says that it `is_cleared`. In memory a listing has, by each
    table's path, its `relation` and the time `since` which it is listed.
#}
{% macro _clearing_columns() %}
    {{ return({
        'database_name': 'text', 'schema_name': 'text', 'table_name': 'text', 'is_cleared': 'boolean',
        'recorded_at': 'timestamp', 'decided_by': 'text', 'note': 'text',
    }) }}
{% endmacro %}


{% macro _listing(table) %}
    {% set query %}
        select database_name, schema_name, table_name, {{ tidemark._time_text('max(recorded_at)') }} as since
        from {{ table }}
        group by database_name, schema_name, table_name
        having max(recorded_at) = max(case when not is_cleared then recorded_at end)
    {% endset %}
    {% set listing = {} %}
    {% for row in (tidemark._rows(query) if tidemark._columns_of(table) else []) %}
        {% do listing.update(tidemark._listed(
            {'database': row.database_name, 'schema': row.schema_name, 'alias': row.table_name}, row.since
        )) %}
    {% endfor %}
    {{ return(listing) }}
{% endmacro %}


{% macro _listed(node, since) %}
    {{ return({tidemark._path_of_node(node): {'relation': tidemark._relation_of(node), 'since': since}}) }}
{% endmacro %}


{% macro _path_of_node(node) %}
    {{ return(tidemark._path_of(dict(database=node.database, schema=node.schema, identifier=node.alias))) }}
{% endmacro %}


{# Records the entries of `listing` that `other` lacks or has otherwise: as listed, or as cleared at a time. #}
{% macro _record_clearing(table, listing, other, cleared_at=none, signature={}) %}
    {% set rows = [] %}
    {% for path, entry in listing.items() if path not in other or (entry != other[path] and not cleared_at) %}
        {% do rows.append(dict(
            signature, database_name=entry.relation.database, schema_name=entry.relation.schema,
            table_name=entry.relation.identifier, is_cleared='true' if cleared_at else 'false',
            recorded_at=cleared_at or entry.since
        )) %}
    {% endfor %}
    {% if rows %}
        {% do tidemark._create_table(table, tidemark._clearing_columns()) if not tidemark._columns_of(table) %}
        {% do tidemark._insert_rows(table, tidemark._clearing_columns(), rows) %}
    {% endif %}
{% endmacro %}


{# Whether an erasure in the stream that a node follows reaches the node's own tables. #}
{% macro _is_erased_with_input(node) %}
    {{ return(tidemark._is_derived(node) or (node.resource_type == 'snapshot' and tidemark._is_follower(node))) }}
{% endmacro %}


{# The models and snapshots between `origin` and a node that have the erased rows until a person sees to them. #}
{% macro _keepers(origin, node) %}
    {% set above, keepers = tidemark._walk(node, tidemark._dependencies) | map(attribute='unique_id') | list, [] %}
    {% for other in tidemark._stored_below(origin, [])
        if other.unique_id in above and not tidemark._is_erased_with_input(other) %}
        {% do keepers.append(other) %}
    {% endfor %}
    {{ return(keepers) }}
{% endmacro %}


{% macro _listed_among(nodes, listing) %}
    {% set listed = [] %}
    {% for node in nodes if node.get('alias') and tidemark._path_of_node(node) in listing %}
        {% do listed.append(node) %}
    {% endfor %}
    {{ return(listed) }}
{% endmacro %}


{# Whether it is a derived model that drops the erased rows when it next runs, since its inputs have lost them. #}
{% macro _recomputes_itself(origin, node) %}
    {{ return(
        node.resource_type == 'model' and tidemark._is_follower(node) and not tidemark._keepers(origin, node)
        and not tidemark._parents(node) | selectattr('config.materialized', 'equalto', 'view') | list
    ) }}
{% endmacro %}


{# What replaces every row of a node below `origin`: any 'run', a full 'refresh', or nothing that dbt does. #}
{% macro _rebuilt_by(origin, node) %}
    {% set kind = node.config.materialized %}
    {{ return('run' if kind == 'table' or tidemark._recomputes_itself(origin, node)
        else 'refresh' if kind in ('incremental', 'materialized_view') and node.config.full_refresh is not sameas false
        else none) }}
{% endmacro %}
