{#
    The window from the checkpoint to where the inputs are now, or none if they have not moved. It has a scope for
    each call of `follow` whose input has changed. Everything is worked out again on a first build, after a reset
    upstream, when the query has changed, and where scopes cannot be trusted.
#}
{% macro _next_derivation(stream, state, bound, is_first) %}
    {% set inputs = tidemark._inputs(stream) %}
    {% set to, last = tidemark._position_of_inputs(inputs), tidemark._last_consumed(stream) %}
    {% set query = tidemark._logic_of_query(stream) %}
    {% set logic = fromjson(last['_logic']) if last and last['_logic'] else none %}
    {% set is_same_logic = last and last.transform_version == stream.settings.transform_version
        and (not logic or logic.sql == query.digest) %}
    {% if is_same_logic and to == state.checkpoint and not (state.hold or query.clock) %}
        {{ return(none) }}
    {% endif %}

    {% set covered = {} %}
    {% for id, input in inputs.items() %}
        {% do covered.update({id: tidemark._covered_batch(state.checkpoint, input.stream)}) %}
    {% endfor %}
    {% if not (is_same_logic and logic) %}
        {{ return(tidemark._whole_derivation(stream, inputs)) }}
    {% elif logic.too_narrow or query.clock or none in covered.values() %}
        {{ return(tidemark._window(to=to, logic=logic)) }}
    {% endif %}

    {% set scopes = [] %}
    {% for call in stream.query.follows if covered[call.input] < inputs[call.input].batch %}
        {% set input = inputs[call.input] %}
        {% do scopes.append(tidemark._scope_of_call(
            stream, 'scope_' ~ loop.index, call, input.stream,
            tidemark._changed_groups(input.stream, call.groups, covered[call.input], input.batch)
        )) %}
    {% endfor %}
    {{ return(tidemark._window(to=to, scopes=scopes | rejectattr('is_empty') | list, logic=logic)) }}
{% endmacro %}


{# The scope of the `values` of a call's `on`. The model may give a column in another type, as a time for its date. #}
{% macro _scope_of_call(stream, name, call, input, values) %}
    {% set columns, at_scan = tidemark._named_columns('on', call.groups | list, stream.columns, []), [] %}
    {% for sql, column in zip(call.groups.values(), columns) %}
        {% set is_alike = (tidemark._find_column(input.columns, sql) or column).kind == column.kind %}
        {% do at_scan.append(sql if is_alike else 'cast(' ~ sql ~ ' as ' ~ column.type ~ ')') %}
    {% endfor %}
    {{ return(tidemark._scope(stream, name, columns, values, dict(call, at_scan=at_scan))) }}
{% endmacro %}


{# The window of all rows, by a logic that is yet to be tried. #}
{% macro _whole_derivation(stream, inputs) %}
    {% for call in stream.query.follows %}
        {% do tidemark._require_groups_of(inputs[call.input].stream, call.groups, stream.subject) %}
        {% for name in call.groups if not tidemark._find_column(stream.key + stream.payload, name) %}
            {% do tidemark._fail(stream.subject, "`on` has '" ~ name ~ "', whose changes are not stored, so its rows "
                ~ 'could not be found again. Select its value under another name too, and give that.') %}
        {% endfor %}
    {% endfor %}
    {{ return(tidemark._window(to=tidemark._position_of_inputs(inputs))) }}
{% endmacro %}


{#
    The model's query in the window's scopes, once for each. The rows of a scope come only from those of its input
    that have the same values, so the scope is put at that scan too.
#}
{% macro _read_derivation(stream, window) -%}
    {%- for scope in window.scopes or [] %}
    select * from (
        select * from (
{{ stream.query.sql | replace(
    'true ' ~ scope.input.marker, tidemark._is_in_scope(scope, scope.input.at_scan)
) }}
        ) as model_rows
        where {{ tidemark._is_in_scope(scope) }}
    ) as scoped_rows
    {#- Beside the condition above, these would keep it from being moved down to a scan. #}
    {%- for earlier in window.scopes[:loop.index0] %}
    {{ 'where' if loop.first else 'and' }} not {{ tidemark._is_in_scope(earlier) }}
    {%- endfor %}
    {{ 'union all' if not loop.last }}
    {%- else %}
    {{ tidemark._read(stream) }}{{ '' if window.scopes is none else ' and false' }}
    {%- endfor %}
{%- endmacro %}
