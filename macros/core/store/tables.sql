{#
    Every table of a stream, by name. Its own name is `prefix`, the model's, and `suffix`.
      is_cloned         a clone gets a copy of it
      outlives_reset    a reset leaves it where it is
      room              the model's name is shortened to leave so many bytes
    Without its journal the old model cannot run, so a rename moves that first. The ledger is last, since without it
    the rest is no stream.
#}
{% macro _declared_tables() %}
    {{ return(dict({
        'journal': {'suffix': '__journal', 'is_cloned': true},
        'table': {'suffix': '', 'is_cloned': true},
        'tombstones': {'suffix': '__tombstones', 'is_cloned': true},
        'quarantine': {'suffix': '__quarantine', 'is_cloned': true},
        'saved_query': {'prefix': '_', 'suffix': '__query', 'is_cloned': true},
        'tallies': {'prefix': '_', 'suffix': '__tally', 'is_cloned': true},
        'audits': {'prefix': '_', 'suffix': '__audit', 'is_cloned': true},
    }, **dict(tidemark._declared('tables'), ledger={'suffix': '__batches', 'is_cloned': true}))) }}
{% endmacro %}


{# The stream's table with this `name`, whether or not it exists. #}
{% macro _table(stream, name) %}
    {% if name in stream %}
        {{ return(stream[name]) }}
    {% endif %}
    {% set declared, stem = tidemark._declared_tables()[name], stream.relation %}
    {% set stem = stem.incorporate(path={
        'identifier': tidemark._shortened(stem.identifier, tidemark._engine().longest_name - declared.room),
    }) if declared.room else stem %}
    {{ return(tidemark._beside(stem, declared.suffix, declared.get('prefix', ''))) }}
{% endmacro %}


{# All of the stream's tables; or those that declare the property `having`, and not the one that they are `lacking`. #}
{% macro _tables(stream, having=none, lacking=none) %}
    {% set tables = [] %}
    {% for name, declared in tidemark._declared_tables().items()
        if (not having or declared.get(having)) and not declared.get(lacking) %}
        {% do tables.append(tidemark._table(stream, name)) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{# Of the tables that a commit of the stream may write to, the one with this _path_of; or none. #}
{% macro _own_table(stream, path) %}
    {% set stamp = (tidemark._full_match('.*(__old_[0-9]{17})', path) or [none, none])[1] %}
    {% for table in tidemark._tables(stream) | reject('in', [stream.ledger, stream.saved_query]) | list
        + tidemark._snapshots_of(stream) %}
        {% for relation in [table, tidemark._aside(table, stamp) if stamp else table]
            if tidemark._path_of(relation) == path %}
            {{ return(relation) }}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _snapshots_of(stream) %}
    {% set snapshots = [] %}
    {% for node in tidemark._children(stream.node)
        if node.resource_type == 'snapshot' and tidemark._is_follower(node)
            and not tidemark._at('is_borrowed_snapshot', stream, node) %}
        {% do snapshots.append(tidemark._relation_of(node)) %}
    {% endfor %}
    {{ return(snapshots) }}
{% endmacro %}


{% macro _put_aside_as(relation) %}
    {% set stem = tidemark._shortened(relation.identifier, tidemark._engine().longest_name - 23) ~ '__old_' %}
    {% set found = [] %}
    {% for name in tidemark._table_names(relation)
        if name.lower().startswith(stem | lower) and tidemark._full_match('\\d{17}', name[stem | length:]) %}
        {% do found.append(tidemark._beside(relation.incorporate(path={'identifier': name}))) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
