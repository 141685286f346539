{# The streams above a derived one, however far and through any model, whose state it shares. #}

{#
    By name, each built stream above a node `but` those ids: its `ledger`, whether that `tells_outdated`, and its
    `audits` if it has any that count.
#}
{% macro _streams_above(node, but=[]) %}
    {% set by_schema, found = {}, {} %}
    {% for above in tidemark._walk(node, tidemark._dependencies)
        if above.config.get('materialized') == 'incremental_versioned' and above.unique_id not in but %}
        {% set own = tidemark._relation_of(above) %}
        {% do by_schema.setdefault(above.database ~ '.' ~ above.schema, []).append({
            'node': above,
            'ledger': tidemark._beside(own, '__batches'),
            'audits': tidemark._beside(own, '__audit', prefix='_'),
        }) %}
    {% endfor %}
    {% set namesakes = tidemark._stream_nodes() if by_schema else [] %}
    {% for streams in by_schema.values() %}
        {% set catalog = tidemark._catalog(
            streams | map(attribute='ledger') | list + streams | map(attribute='audits') | list
        ) %}
        {% for own in streams %}
            {% set stream, stored = (own, catalog) if own.ledger.identifier in catalog
                else tidemark._borrowed_above(own.node) %}
            {% do found.update({tidemark._name_among(own.node, namesakes): {
                'ledger': stream.ledger,
                'tells_outdated': '_outdated' in stored[stream.ledger.identifier] | map(attribute='name') | list,
                'audits': stream.audits
                    if stream.audits.identifier in stored and tidemark._settings(own.node)[0].audit else none,
            }}) if stream %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# The origin of a clone, or under --defer the stream in production, and the catalog of its tables; or none. #}
{% macro _borrowed_above(node) %}
    {% for place in [node, node.get('defer_relation')] if place %}
        {% set stream = tidemark._through('locate', tidemark._stream(node, tidemark._relation_of(place))) %}
        {% set catalog = tidemark._catalog([stream.ledger, stream.audits]) %}
        {% if stream.ledger.identifier in catalog %}
            {{ return([stream, catalog]) }}
        {% endif %}
    {% endfor %}
    {{ return([none, none]) }}
{% endmacro %}


{# The names of those that are in a `state`: 'held' or 'incomplete'. #}
{% macro _names_above(node, state, but=[]) %}
    {% set names = [] %}
    {% for some in tidemark._streams_above(node, but).items() | batch(25) %}
        {% set found = tidemark._row(tidemark._state_above(dict(some)), 'See where the streams above it stand.') %}
        {% do names.extend(found[state].split(', ')) if found[state] %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{#
    A query for one row on the streams `above`. It reads each table once, since some engines limit the parts of a plan.
      held, held_at               the names of those that are held, and when the newest hold began
      incomplete, found_at        the names of those that are incomplete, and when something was last found
      undecided_at, unborne_at    the same two times, of what nobody has answered there
#}
{% macro _state_above(above) -%}
    {%- set nobody, never, rows = tidemark._cast('null', 'text'), tidemark._cast('null', 'timestamp'), [] -%}
    {%- for name, stream in above.items() -%}
        {%- set named = 'select ' ~ tidemark._literal(name, tidemark._type('text')) ~ ' as name, batch, ' -%}
        {%- do rows.append(named ~ 'outcome, reason, incident, held_batch, recorded_at, '
            ~ ('_outdated_at' if stream.tells_outdated else never) ~ ' as found_at from ' ~ stream.ledger) -%}
        {%- do rows.append(named ~ "'audited' as outcome, null as reason, null as incident, null as held_batch, "
            ~ 'checked_at, case when finding is not null then found_at end as found_at from ' ~ stream.audits
        ) if stream.audits -%}
    {%- endfor -%}
    {%- if not above -%}
    select
        {{ nobody }} as held, {{ never }} as held_at, {{ never }} as undecided_at,
        {{ nobody }} as incomplete, {{ never }} as found_at, {{ never }} as unborne_at
    {%- else -%}
    select
        {{ tidemark._sql('joined', 'case when is_held then name end', 'name', "', '") }} as held,
        max(case when is_held then began_at end) as held_at,
        max(case when is_held and not is_decided then began_at end) as undecided_at,
        {{ tidemark._sql('joined', 'case when found_at is not null then name end', 'name', "', '") }} as incomplete,
        max(found_at) as found_at,
        max(case when borne_at is null or borne_at < found_at then found_at end) as unborne_at
    from (
        select
            name,
            count(case when recorded_at = newest_at then held_batch end) > 0 as is_held,
            min(case when batch = last_incident then recorded_at end) as began_at,
            coalesce(max(incident) = max(case when outcome = 'decided' then incident end), false) as is_decided,
            max(case when recorded_at = newest_at and batch >= coalesce(resync_batch, 0) then found_at end) as found_at,
            max(case when outcome = 'decided' and reason = 'incomplete' then recorded_at end) as borne_at
        from (
            select
                entries.*,
                max(recorded_at) over (partition by name, outcome = 'audited') as newest_at,
                max(incident) over (partition by name) as last_incident,
                max(case when outcome = 'resynced' then batch end) over (partition by name) as resync_batch
            from ({{ rows | join('\nunion all\n') }}) as entries
        ) as ranked
        group by name
    ) as streams
    {%- endif -%}
{%- endmacro %}
