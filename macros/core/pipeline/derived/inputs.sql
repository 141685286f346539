{#
    The inputs of a derived stream, by id; those under `static` are left out. Each has a `name`, a `position`, which is
    any JSON value or none if it is not recorded, and perhaps its `columns`. Its kind gives it these steps, which take
    the input first. `since` is its position in the checkpoint, or none.
      obstacle(since)              why its changes since then cannot be told, as a clause; or none
      changed_groups(since, on)    a query for the values of `on` that its changed rows had then, and have now
      position_as_read()           once the model has read it: the position to record, or none if that is not known
      lag(since)                   SQL for how many of its rows are yet to be covered
      rows_at(since)               a query for the rows of its `relation` as they were then, or none
    A kind that cannot be followed needs no obstacle, changed_groups or rows_at.
#}
{% macro _inputs(stream, lock='shared') %}
    {% set parents, inputs = tidemark._parents(stream.node), {} %}
    {% for node in parents %}
        {% set call = tidemark._first(stream.query.follows | selectattr('input', 'equalto', node.unique_id)) %}
        {% if call or not tidemark._is_static(stream.settings, node) %}
            {% set place = call or tidemark._place_read(stream.node, stream.query.sql, node) %}
            {% set input = tidemark._stream_input(stream, place, lock, optional=not call)
                if node.config.get('materialized') == 'incremental_versioned'
                else tidemark._tallied_input(stream, tidemark._name_among(node, parents), call) if call
                else tidemark._table_input(tidemark._name_among(node, parents), place.relation_name) %}
            {% do inputs.update({node.unique_id: input}) if input %}
        {% endif %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{% macro _is_static(settings, node) %}
    {% set name = node.source_name ~ '.' ~ node.name if node.get('source_name') else node.name %}
    {{ return(name in ([settings.static] if settings.static is string else settings.static or [])) }}
{% endmacro %}


{# A `parent` as the `sql` of a node reads it, which under --defer may be in production. #}
{% macro _place_read(node, sql, parent) %}
    {% set deferred = parent.get('defer_relation') %}
    {% set read = tidemark._plain_query(node, sql).relations.get(parent.unique_id) if deferred else none %}
    {{ return(deferred if read and not parent.relation_name.endswith(read) else parent) }}
{% endmacro %}


{# A derived stream's position: that of each input, by its name. #}
{% macro _position_of_inputs(inputs) %}
    {% set position = {} %}
    {% for input in inputs.values() if input.position is not none %}
        {% do position.update({input.name: input.position}) %}
    {% endfor %}
    {{ return(tidemark._json(position, sort_keys=true)) }}
{% endmacro %}


{# What a derived stream's `position` says of one input, or none. #}
{% macro _position_in(position, input) %}
    {% set positions = fromjson(position or '{}') %}
    {{ return(positions.get(input.name, positions.get(input.get('former_name')))) }}
{% endmacro %}
