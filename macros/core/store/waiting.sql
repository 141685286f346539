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
    {% set held = inputs.values() | selectattr('is_held') | map(attribute='name') | list %}
    {{ return((held + tidemark._names_above(node, 'held', but=inputs)) | sort) }}
{% endmacro %}


{# An aggregate of a ledger: whether a hold is open after its newest row. #}
{% macro _ends_held() %}
    {{ return('coalesce(max(batch) = max(case when held_batch is not null then batch end), false)') }}
{% endmacro %}
