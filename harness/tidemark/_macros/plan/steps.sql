{# What `tidemark plan` and `tidemark diff` build in their scratch schema, and the copies that they start from. #}

{#
    One node of a rehearsal:
      id, stored      the node, and where production has it
      is_built_here   whether it is built from its file as that is now, and not read where it is stored
      parents         the ids of the nodes that it then reads
      lacks           its name, if it is neither stored nor one that can be built here
      moved           the settings by which it lies elsewhere than in the project that it is deferred to
#}
{% macro _rehearsal_step(id, is_selected) %}
    {% set node = graph.nodes[id] %}
    {% set stored = tidemark._place_in_production(node) %}
    {% set is_stored = node.config.materialized != 'ephemeral' and tidemark._columns_of(stored) %}
    {% set is_built_here = tidemark._is_built_in_rehearsal(node, is_stored, is_selected) %}
    {{ return({
        'id': id,
        'stored': stored,
        'is_built_here': is_built_here,
        'parents': node.depends_on.get('nodes', []) | select('in', graph.nodes) | list if is_built_here else [],
        'lacks': none if is_stored or is_built_here else node.name,
        'moved': tidemark._moved_by(node),
        'deferred_to': tidemark._relation_of(node.get('defer_relation') or node),
    }) }}
{% endmacro %}


{# A view costs nothing to make, so it is always taken as it is written now. #}
{% macro _is_built_in_rehearsal(node, is_stored, is_selected) %}
    {% set kind = node.config.materialized %}
    {% if kind != 'seed' and (node.resource_type != 'model' or node.language != 'sql') %}
        {{ return(false) }}
    {% endif %}
    {{ return(
        not is_stored or kind == 'view'
        or (is_selected and kind in ('incremental_versioned', 'seed', 'table', 'materialized_view'))
    ) }}
{% endmacro %}


{# Gives a stream in the scratch schema all that it has `stored`, under its former name if it is yet to be renamed. #}
{% macro _copy_for_rehearsal(id, stored) %}
    {% set own = tidemark._find_stream(id) %}
    {% set original = tidemark._through_clone(tidemark._stream(own.node, stored)) %}
    {% set former = tidemark._former_stream(original) %}
    {% set copy = own.table.incorporate(path={'identifier': former.table.identifier}) if former else own.table %}
    {% do tidemark._copy_stream(tidemark._stream(own.node, copy), former or original) %}
    {% do tidemark._copy_blocking_views(own.node, copy, former.table if former else stored) %}
{% endmacro %}


{# Where a view keeps a column from being dropped or retyped, the copy gets one that reads the same columns. #}
{% macro _copy_blocking_views(node, copy, original) %}
    {% set pointer = tidemark._version_pointer(node, original) %}
    {% for suffix in (['', '__tombstones', '__journal', '__quarantine'] if tidemark._engine().blocking_views else []) %}
        {% set table, query = tidemark._beside(copy, suffix),
            tidemark._sql('blocking_views', tidemark._beside(original, suffix)) %}
        {% for view in tidemark._rows(query, 'Find the views on it.')
            if not pointer or view.view_name != pointer.schema ~ '.' ~ pointer.identifier %}
            {% set name = tidemark._shortened(
                view.view_name ~ ' over ' ~ table.identifier, tidemark._engine().longest_name
            ) %}
            {% do tidemark._execute('create view ' ~ tidemark._quote(copy.schema) ~ '.' ~ tidemark._quote(name)
                ~ ' as select ' ~ view['columns'] ~ ' from ' ~ table, 'Stand in for one.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
