{# What a proof takes for granted of its inputs' columns and types, held against the inputs as they are. #}

{# Each input's `name`, `relation`, `columns` and those `assumed`; and what has been `found` of its expressions. #}
{% macro _inputs_of_proof(query, assumed, given) %}
    {% set inputs = {'': {'found': {}, 'columns': [], 'is_stream': true}} %}
    {% for id in assumed %}
        {% set node = graph.nodes.get(id) or graph.sources[id] %}
        {% do inputs.update({id: {
            'name': node.name, 'relation': query.relations[id], 'assumed': assumed[id], 'found': {},
            'is_stream': node.config.get('materialized') == 'incremental_versioned',
            'columns': given.get(id) or tidemark._query_columns('select * from ' ~ query.relations[id]),
        }}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{# Why a name in the query may now mean another column, as under `select *`; or none. #}
{% macro _misfit(inputs) %}
    {% for input in inputs.values() if 'assumed' in input %}
        {% set names, assumed = input.columns | map(attribute='name') | map('lower') | list, input.assumed %}
        {% set own = [] %}
        {% for name in names if not (input.is_stream and name.startswith('_tidemark_')) or name in assumed.has %}
            {% do own.append(name) %}
        {% endfor %}
        {% set differs = own != assumed.has if assumed.is_all
            else (assumed.has | reject('in', own) | list or own | select('in', assumed.lacks) | list) %}
        {% if differs %}
            {{ return(input.name ~ ' has other columns than its proof expects. Run `tidemark prove`') }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The part of a proved `on` that holds for these types, and the `reason` why the rest does not, or none. #}
{% macro _usable_on(proved, inputs, ignored) %}
    {% set on, reasons = {}, [] %}
    {% for name, link in proved.items() %}
        {% set reason = name ~ ' is now under ignore_changes. Run `tidemark prove`' if name | lower in ignored
            else tidemark._unlike(link.alike, inputs) or tidemark._may_fail(link, inputs) %}
        {% do reasons.append(reason) if reason else on.update({name: link.sql}) %}
    {% endfor %}
    {{ return({'on': on, 'reason': tidemark._first(reasons)}) }}
{% endmacro %}


{# The query may leave out a text that cannot be cast, but a run would meet it among the input's changes. #}
{% macro _may_fail(link, inputs) %}
    {% for id, sql in link.get('converts', []) if tidemark._family_of(inputs[id], sql).kind == 'text' %}
        {{ return(link.sql ~ ' may fail on a text that the query leaves out. Use try_cast, or cast it in the input') }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# It stops at the first that differ, since a later expression may be no valid SQL for those types. #}
{% macro _unlike(lists, inputs) %}
    {% for alike in lists %}
        {% set compared = [] %}
        {% for id, sql in alike %}
            {% set found = inputs[id].found %}
            {% do found.update({sql: tidemark._family_of(inputs[id], sql)}) if sql not in found %}
            {% do compared.append(found[sql]) %}
            {% if not found[sql].family %}
                {{ return(found[sql].text ~ ', in which `=` is not exact. Join and group by another type') }}
            {% elif found[sql].family != compared[0].family %}
                {{ return(compared[0].text ~ ', but ' ~ found[sql].text ~ '. Cast one to the type of the other') }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# An expression's `family` of types, in which `=` means one thing, or none; its `kind`; and a `text` on it. #}
{% macro _family_of(input, sql) %}
    {% set query = 'select ' ~ sql ~ ' as compared' ~ (' from ' ~ input.relation if 'relation' in input else '') %}
    {% set column = tidemark._find_column(input.columns, sql) or tidemark._query_columns(query)[0] %}
    {# What a stream stores has no collation. #}
    {% set is_collated = not input.is_stream and tidemark._loosely_collated([dict(column, sql='compared')], query) %}
    {% set is_exact = column.equality in ('exact', 'scaled', 'collated') and not column.type.endswith(']') %}
    {% set family = 'exact' if column.kind == 'integer' else tidemark._capacity(column).family %}
    {{ return({
        'family': (column.type if family == 'labels' else family) if is_exact and not is_collated else none,
        'kind': column.kind,
        'text': sql ~ (' of ' ~ input.name if 'name' in input else '') ~ ' is ' ~ column.type | lower
            ~ (' with a collation' if is_collated else ''),
    }) }}
{% endmacro %}
