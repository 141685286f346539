{#
    The rows that changes can reach, as a list of scopes. A scope of a derived stream has:
      columns      the model's
      table        a work table of their values, as _tidemark_group_1 and so on, in the input's types
      nulls        for each column, whether it is NULL. The scope has only those values, so the rest join by `=`
      cut          the `number` of a call of `follow` that may be cut down to it, the `expressions` there, and
                   whether those `are_columns`; or none
#}

{# The `scopes` of all that has changed since the checkpoint, or why the run must be `whole`. #}
{% macro _reach(stream, state, inputs, proof) %}
    {% set changed = {} %}
    {% for id, input in inputs.items() if input.position is not none and not input.get('is_unchanged') %}
        {% set since = tidemark._position_in(state.checkpoint, input) %}
        {% set calls = proof.calls | selectattr('input', 'equalto', id) | list %}
        {% if since != input.position and (calls or id in proof.unfollowed) %}
            {% set unscoped = calls | rejectattr('scopes') | list %}
            {% set whole = input.name ~ ' has changed, and is not followed' if id in proof.unfollowed
                else input.name ~ ' has changed, and ' ~ unscoped[0].reason if unscoped
                else input.obstacle(input, since) %}
            {% if whole %}
                {{ return({'whole': whole}) }}
            {% endif %}
            {% do changed.update({id: since}) %}
        {% endif %}
    {% endfor %}

    {% set scopes = [] %}
    {% for call in proof.calls if call.input in changed %}
        {% set input = inputs[call.input] %}
        {% for on in call.scopes %}
            {% set expressions, computed = on.values() | list, [] %}
            {% do tidemark._named_columns('on', expressions, input.get('columns', []), computed) %}
            {% do scopes.extend(tidemark._scopes_of(
                stream,
                'scope_' ~ call.number ~ '_' ~ loop.index,
                tidemark._named_columns('on', on | list, stream.columns, []),
                input.changed_groups(input, changed[call.input], on),
                {'number': call.number, 'expressions': expressions, 'are_columns': not computed} if call.cuts else none
            )) %}
        {% endfor %}
    {% endfor %}
    {# The query is run once for each. #}
    {{ return({
        'scopes': scopes, 'whole': 'its changes fall into too many scopes' if scopes | length > 16 else none,
    }) }}
{% endmacro %}


{# A scope for each way in which the rows of the query `values` have NULLs. #}
{% macro _scopes_of(stream, name, columns, values, cut=none) %}
    {% set nulls, scopes = [], [] %}
    {% for column in columns %}
        {% set group = '_tidemark_group_' ~ loop.index %}
        {% do nulls.append('case when ' ~ group ~ ' is null then 1 else 0 end as is_null_' ~ loop.index) %}
        {% do tidemark._planned_names().update({column.name: true}) %}
    {% endfor %}
    {% set table = tidemark._work_table(stream.relation, name, values, 'Find the values that the changes reach.') %}
    {% for row in tidemark._rows('select distinct ' ~ nulls | join(', ') ~ ' from ' ~ table, 'See which are NULL.') %}
        {% do scopes.append({'columns': columns, 'table': table, 'nulls': row.values() | list, 'cut': cut}) %}
    {% endfor %}
    {{ return(scopes) }}
{% endmacro %}


{# A condition: the row's own columns, or else `expressions`, have one of the scope's values. #}
{% macro _is_reached(scope, expressions=none) %}
    {% set conditions, matches = [], [] %}
    {% for expression, is_null in zip(expressions or tidemark._expressions(scope.columns), scope.nulls) %}
        {% set group = '_tidemark_groups._tidemark_group_' ~ loop.index %}
        {% do conditions.append('(' ~ expression ~ ') is null') if is_null %}
        {% do matches.append(group ~ (' is null' if is_null else ' = (' ~ expression ~ ')')) %}
    {% endfor %}
    {% do conditions.append(
        'exists (select 1 from ' ~ scope.table ~ ' as _tidemark_groups where ' ~ matches | join(' and ') ~ ')'
    ) if 0 in scope.nulls %}
    {{ return('(' ~ conditions | join(' and ') ~ ')') }}
{% endmacro %}


{#
    A condition at the scan of the scope's input. It may let more rows through than the scope has: a computed value is
    looked up by itself, since under `exists` it may be worked out by a join of its own.
#}
{% macro _cut_down_to(scope) %}
    {% set expressions, conditions = scope.cut.expressions, [] %}
    {% if scope.cut.are_columns %}
        {{ return(tidemark._is_reached(scope, expressions)) }}
    {% endif %}
    {% for expression, is_null in zip(expressions, scope.nulls) %}
        {% do conditions.append('(' ~ expression ~ ') ' ~ (
            'is null' if is_null else 'in (select _tidemark_group_' ~ loop.index ~ ' from ' ~ scope.table ~ ')'
        )) %}
    {% endfor %}
    {{ return(conditions | join(' and ')) }}
{% endmacro %}


{# A query for the rows in any of `scopes`, each once. Those of a scope come from its own one of `relations`. #}
{% macro _rows_reached(scopes, relations) -%}
    {%- for scope, relation in zip(scopes, relations) %}
    select * from (
        select * from {{ relation }} as model_rows where {{ tidemark._is_reached(scope) }}
    ) as scoped_rows
    {#- Beside the condition above, these would keep it from being moved down to a scan. #}
    {%- for earlier in scopes[:loop.index0] %}
    {{ 'where' if loop.first else 'and' }} not {{ tidemark._is_reached(earlier) }}
    {%- endfor %}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#
    Scopes of the keys whose rows are not all in the `compared` ones. A proof speaks of rows, but a key that comes may
    be stored elsewhere, and one that was in quarantine may have a second row there, or have stayed behind.
#}
{% macro _scopes_of_stray_keys(stream, state, scopes, compared) %}
    {% set by_key = [] %}
    {% for scope in scopes if not scope.columns | reject('in', stream.key) | list %}
        {% do by_key.append(scope) %}
    {% endfor %}
    {% if by_key | length == scopes | length %}
        {{ return([]) }}
    {% endif %}

    {% set key = tidemark._as_groups(tidemark._expressions(stream.key)) %}
    {% set is_split -%}
        {{ tidemark._none_null(stream.key) }}
        {%- for scope in by_key %} and not {{ tidemark._is_reached(scope) }}{% endfor %}
    {%- endset %}
    {% set stored = tidemark._states(stream) if stream.deleted
        else '(select * from ' ~ stream.table ~ ' where not _tidemark_deleted)' %}
    {% set query %}
        select {{ key }} from {{ compared }} as given
        where not _tidemark_is_stored and {{ is_split }} and {{ tidemark._is_among(stream.key, stored, 'given') }}
        {%- if state.last_set_aside %}
        union distinct
        select {{ key }} from {{ stream.quarantine }} as aside
        where _tidemark_reason <> 'held' and {{ is_split }} and {{ tidemark._is_among(stream.key, compared, 'aside') }}
        {%- for scope in scopes if scope not in by_key %}
        union distinct
        select {{ key }} from {{ stream.quarantine }} as aside
        where _tidemark_reason <> 'held' and {{ is_split }} and {{ tidemark._is_reached(scope) }}
        {%- endfor %}
        {%- endif %}
    {% endset %}
    {{ return(tidemark._scopes_of(stream, 'stray_keys', stream.key, query)) }}
{% endmacro %}
