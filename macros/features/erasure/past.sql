{#
    What the `ledgers` of one stream, each a relation and its columns, say of its past:
      first                 the batch and time of their first row
      erasures              the times at which it was erased from; `requests` are those that took keys
      pruned_before         the time before which versions are gone, or empty
      is_emptied            whether an erasure dropped its history, and was cut short before it was recomputed
      former_names
    and of the history that it still has:
      since                 when that begins; none if it never stored a row
      queries, sessions     the digests of the queries that it was derived by, and of their sessions' settings
      above                 by name, each of their inputs and each stream above those, with its table if that is known
      behind                the names of the streams that they read by way of other models
      positions             some batches of their inputs, each with its time
#}
{% macro _past(ledgers) %}
    {% set rows = tidemark._rows(tidemark._turns_in(ledgers)) if ledgers else [] %}
    {% set erasures = rows | selectattr('outcome', 'equalto', 'erased') | list %}
    {% set dropped = erasures | selectattr('reason', 'equalto', 'history') | map(attribute='written') | list %}
    {% set pruned = rows | selectattr('pruned_before') | selectattr('rows_removed') | map(attribute='pruned_before') %}
    {% set past = {
        'first': [rows[0].batch, rows[0].written] if rows else none,
        'erasures': erasures | map(attribute='written') | list,
        'requests': erasures | rejectattr('explanation', 'equalto', '0 keys') | map(attribute='written') | list,
        'pruned_before': ([''] + pruned | list) | max,
        'is_emptied': dropped and dropped[-1] == rows[-1].written,
        'since': dropped[-1] if dropped else tidemark._first(rows | selectattr('stores') | map(attribute='written')),
        'former_names': [], 'queries': {}, 'sessions': {}, 'above': {}, 'behind': [], 'positions': [],
    } %}
    {% for row in rows %}
        {% do past.former_names.append(row.explanation.split(' to ')[0])
            if row.outcome == 'renamed' and row.reason == 'model' %}
        {% if row['_logic'] and row.stores and row.written >= past.since %}
            {% set logic, inputs = fromjson(row['_logic']), fromjson(row.held_to or row.cursor_to or '{}') %}
            {% do past.queries.update({logic.sql: true}) %}
            {% do past.sessions.update({logic.get('session', ''): true}) %}
            {% do past.above.update(logic.get('above', {})) %}
            {% do past.behind.extend(logic.get('behind', [])) %}
            {% for name, position in inputs.items() %}
                {% do past.above.setdefault(name, none) %}
                {% do past.positions.append(position) if position is not string and (position or [''])[0] is integer %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(past) }}
{% endmacro %}


{# A query for the first and last row under each logic, and for each operation that bears on an erasure. #}
{% macro _turns_in(ledgers) -%}
    {%- set names = [
        'batch', 'outcome', 'reason', 'explanation', 'cursor_to', 'held_to', 'pruned_before', 'rows_removed', '_logic',
    ] -%}
    {%- set types = tidemark._ledger_columns() -%}
    select {{ names | join(', ') }}, stores, {{ tidemark._time_text('recorded_at') }} as written
    from (
        select
            entries.*,
            min(recorded_at) over (partition by _logic, stores) as first_time,
            max(recorded_at) over (partition by _logic, stores) as last_time
        from (
            {%- for ledger in ledgers %}
            select
                {%- for name in names %}
                {{ name if tidemark._find_column(ledger.columns, name) else tidemark._cast('null', types[name]) }}
                    as {{ name }},
                {%- endfor %}
                recorded_at,
                rows_applied + rows_quarantined > 0 as stores
            from {{ ledger.relation }}
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ) as entries
    ) as timed
    where recorded_at in (first_time, last_time) or outcome in ('erased', 'renamed', 'pruned')
    order by recorded_at
{%- endmacro %}


{# With the `ledgers` that tell it, and every one of the `names` that the stream has had. #}
{% macro _past_of(stream) %}
    {% set ledgers = tidemark._with_those_aside(stream.ledger) %}
    {% set past = tidemark._past(ledgers) %}
    {{ return(dict(past, ledgers=ledgers, names=[stream.name] + past.former_names)) }}
{% endmacro %}
