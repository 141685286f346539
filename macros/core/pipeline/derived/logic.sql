{#
    What a derived stream's rows depend on besides its inputs. The ledger keeps this `logic` of each batch:
      sql          the digest of the query
      shape        a digest of its columns, and of the settings that bear on its rows
      session      a digest of the session's time zone, and of other settings that change what a query gives
      is_trusted   whether `on` was taken on trust
      unproved     why every run recomputes everything, or none
    and what the batch did:
      whole        why it recomputed everything, or none if it was narrow
      stamps       the names of the columns that were stamps
      above, behind       see _lineage_of
#}
{% macro _logic_of_derivation(stream, proof, session) %}
    {% set judging = stream.settings.items() | selectattr(0, 'in', tidemark._settings_with('judges'))
        | rejectattr(0, 'in', ['gates', 'transform_version']) | rejectattr(1, 'none') | list %}
    {% set columns = (stream.columns + stream.query.returned) | map(attribute='type') | list
        + stream.columns | map(attribute='name') | list %}
    {{ return({
        'sql': proof.digest,
        'shape': local_md5(tidemark._json(
            [columns, stream.layout, dict(judging), stream.node.config.get('sql_header')], true
        )),
        'session': local_md5(session or ''),
        'is_trusted': proof.get('is_trusted', false),
        'unproved': proof.whole,
    }) }}
{% endmacro %}


{#
    Where its rows can have values from, which dbt's graph forgets when a model is edited: by name, the table of each
    stream `above` the node; and the names of those `behind` a parent that is no stream.
#}
{% macro _lineage_of(node) %}
    {% set streams, further, above, behind = tidemark._stream_nodes(), [], {}, [] %}
    {% for parent in tidemark._parents(node) if parent.config.get('materialized') != 'incremental_versioned' %}
        {% do further.extend(tidemark._walk(parent, tidemark._dependencies) | map(attribute='unique_id')) %}
    {% endfor %}
    {% for other in tidemark._walk(node, tidemark._dependencies)
        if other.config.get('materialized') == 'incremental_versioned' %}
        {% set name = tidemark._name_among(other, streams) %}
        {% do above.update({name: other.schema ~ '.' ~ other.alias}) %}
        {% do behind.append(name) if other.unique_id in further %}
    {% endfor %}
    {{ return({'above': above, 'behind': behind}) }}
{% endmacro %}


{# The last batch that was derived and not held, whose `logic` is empty if there is none; and the `session` now. #}
{% macro _last_derived(stream) %}
    {% set query %}
        select
            {{ tidemark._sql('session') }} as session_now,
            ledger.outcome, ledger.run_id, ledger.transform_version, ledger._logic, ledger._fingerprint
        from (
            select max(batch) as batch from {{ stream.ledger }} where _logic is not null and outcome <> 'held'
        ) as newest
        left join {{ stream.ledger }} as ledger on newest.batch = ledger.batch
    {% endset %}
    {% set last = tidemark._row(query, 'Read what the rows were last derived by.') %}
    {{ return(dict(
        last, logic=fromjson(last['_logic'] or '{}'), flaws=last['_fingerprint'], session=last.session_now
    )) }}
{% endmacro %}


{# Why rows may differ from those of the `last` batch though no input has changed, as a clause; or none. #}
{% macro _change_of_logic(stream, last, logic) %}
    {% for is_changed, cause in [
        (not last.logic, 'it is its first run'),
        ('shape' not in last.logic, 'an earlier release ran it last'),
        (last.logic.get('sql') != logic.sql, 'its query has changed'),
        (last.logic.get('shape') != logic.shape, 'its columns or settings have changed'),
        (last.transform_version != stream.settings.transform_version, 'the model has changed'),
        (last.logic.get('session') != logic.session, "the session's time zone or other settings have changed"),
        (last.logic.get('is_trusted') and not logic.is_trusted, 'its `on` is no longer taken on trust'),
    ] if is_changed %}
        {{ return(cause) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The proof of its query, in which any `on` that is taken on trust counts as proved. #}
{% macro _proof_in_use(stream, inputs) %}
    {% set columns = {} %}
    {% for id, input in inputs.items() if input.get('columns') %}
        {% do columns.update({id: input.columns}) %}
    {% endfor %}
    {% set proof = tidemark._proof(stream.node, stream.query.sql, columns) %}
    {% set is_trusted = stream.settings.trust_on and stream.query.follows | selectattr('groups') | list %}
    {% set proof = tidemark._with_trust(stream, inputs, proof) if is_trusted else proof %}

    {% set unfollowed = [] %}
    {% for id in proof.unfollowed
        if id in inputs and not tidemark._is_static(stream.settings, graph.nodes.get(id) or graph.sources[id]) %}
        {% do unfollowed.append(id) %}
    {% endfor %}
    {{ return(dict(proof, unfollowed=unfollowed)) }}
{% endmacro %}


{% macro _with_trust(stream, inputs, proof) %}
    {% set calls = [] %}
    {% for call in proof.calls %}
        {% do calls.append(
            dict(call, scopes=[tidemark._trusted_on(stream, inputs[call.input], call.on)], cuts=true, joined=[[]])
            if call.on and call.input in inputs else call
        ) %}
    {% endfor %}
    {% set also_read = tidemark._plain_query(stream.node, stream.query.sql).calls
        | rejectattr('kind', 'equalto', 'follow') | map(attribute='input') | list %}
    {% set unfollowed = inputs | reject('in', calls | map(attribute='input') | reject('in', also_read) | list) | list %}
    {{ return(dict(proof, whole=none, calls=calls, unfollowed=unfollowed, is_trusted=true)) }}
{% endmacro %}


{# A written `on`. The model may give a column in another type, as a time for its date. #}
{% macro _trusted_on(stream, input, on) %}
    {% set typed = {} %}
    {% for name, sql in on.items() %}
        {% set column = tidemark._find_column(stream.columns, name) %}
        {% set given = tidemark._find_column(input.get('columns', []), sql) %}
        {% do tidemark._fail(stream.subject, "`on` has '" ~ name ~ "', whose changes are not stored, so its rows could "
            ~ 'not be found again. Select its value under another name too, and give that.'
        ) if column not in stream.key + stream.payload %}
        {% do typed.update({
            name: sql if given and given.kind == column.kind else 'cast(' ~ sql ~ ' as ' ~ column.type ~ ')',
        }) %}
    {% endfor %}
    {% do tidemark._require_groups_of(input.stream, on, stream.subject) if input.get('stream') %}
    {{ return(typed) }}
{% endmacro %}
