{# What is derived waits while a stream above it is held, so that it never shows one half of a load. #}

{# The names of the held streams for which a derived node waits. #}
{% macro _awaited_inputs(node, inputs={}) %}
    {{ return(tidemark._held_inputs(node, inputs) if tidemark._waits_for_holds(node) else []) }}
{% endmacro %}


{% macro _waits_for_holds(node) %}
    {{ return(tidemark._given_settings(node).get('on_hold') != 'go_on') }}
{% endmacro %}


{# The names of the held streams above a node. `inputs` may have, by id, the `name` of some and if each `is_held`. #}
{% macro _held_inputs(node, inputs={}) %}
    {% set held, queries = inputs.values() | selectattr('is_held') | map(attribute='name') | list, [] %}
    {% set ledgers = tidemark._ledgers_above(node, but=inputs).items() | list %}
    {% for name, ledger in ledgers %}
        {% do queries.append(
            'select ' ~ loop.index0 ~ ' as place, ' ~ tidemark._ends_held() ~ ' as is_held from ' ~ ledger
        ) %}
    {% endfor %}
    {% for some in queries | batch(25) %}
        {% for row in tidemark._rows(some | join('\nunion all\n'), 'Look for holds further up.') if row.is_held %}
            {% do held.append(ledgers[row.place][0]) %}
        {% endfor %}
    {% endfor %}
    {{ return(held | sort) }}
{% endmacro %}


{# An aggregate of a ledger: whether a hold is open after its newest row. #}
{% macro _ends_held() %}
    {{ return('coalesce(max(batch) = max(case when held_batch is not null then batch end), false)') }}
{% endmacro %}


{# By name, the ledger of each built stream above a node, however far and through any model, `but` those ids. #}
{% macro _ledgers_above(node, but=[]) %}
    {% set by_schema, ledgers = {}, {} %}
    {% for above in tidemark._walk(node, tidemark._dependencies)
        if above.config.get('materialized') == 'incremental_versioned' and above.unique_id not in but %}
        {% set own = tidemark._beside(tidemark._relation_of(above), '__batches') %}
        {% do by_schema.setdefault(above.database ~ '.' ~ above.schema, []).append((above, own)) %}
    {% endfor %}
    {% set namesakes = tidemark._stream_nodes() if by_schema else [] %}
    {% for pairs in by_schema.values() %}
        {% set catalog = tidemark._catalog(pairs | map('last') | list) %}
        {% for above, own in pairs %}
            {% set ledger = own if own.identifier in catalog else tidemark._borrowed_ledger(above) %}
            {% do ledgers.update({tidemark._name_among(above, namesakes): ledger}) if ledger %}
        {% endfor %}
    {% endfor %}
    {{ return(ledgers) }}
{% endmacro %}


{# That of a clone's origin, or under --defer that of production; or none. #}
{% macro _borrowed_ledger(node) %}
    {% for place in [node, node.get('defer_relation')] if place %}
        {% set ledger = tidemark._through('locate', tidemark._stream(node, tidemark._relation_of(place))).ledger %}
        {% if tidemark._columns_of(ledger) %}
            {{ return(ledger) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
