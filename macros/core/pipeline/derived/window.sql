{# The window from the checkpoint to where the inputs are now, or none if there is nothing to do. #}
{% macro _next_derivation(stream, state, bound, is_first) %}
    {% set inputs = tidemark._inputs(stream) %}
    {{ return(none if tidemark._waits(stream, inputs) else tidemark._derivation(stream, state, inputs)) }}
{% endmacro %}


{% macro _waits(stream, inputs) %}
    {% set awaited = [] if stream.settings.on_hold == 'go_on' else tidemark._awaited_inputs(stream.node, inputs) %}
    {% do tidemark._remark('WAITING for the hold on ' ~ awaited | join(', '), code='WAITING') if awaited %}
    {{ return(awaited) }}
{% endmacro %}


{#
    A window of everything, unless a proof shows which rows the changes can reach, and there is no other `cause`.
    Its `basis` is what staging needs besides: the `inputs`, the `proof`, the `last` batch and the `state`.
#}
{% macro _derivation(stream, state, inputs, cause=none) %}
    {% set proof, last = tidemark._proof_in_use(stream, inputs), tidemark._last_derived(stream) %}
    {% set logic, inputs = tidemark._logic_of_derivation(stream, proof, last.session), dict(inputs) %}
    {% for id in ([] if proof.whole else proof.unfollowed) %}
        {% do inputs.update({id: tidemark._fingerprinted(inputs[id])}) %}
    {% endfor %}

    {% set whole = proof.whole or cause or tidemark._change_of_logic(stream, last, logic)
        or ('an operation has changed it or an input' if state.checkpoint is none else none) %}
    {% set inputs = tidemark._with_looks(stream, state, inputs, proof, whole, cause and should_full_refresh()) %}
    {% set to = tidemark._position_of_inputs(inputs) %}
    {% set is_just_rebuilt = last.outcome == 'rebuilt' and last.run_id == invocation_id and should_full_refresh() %}
    {% if to == state.checkpoint and not (state.hold or cause) and (is_just_rebuilt or not whole) %}
        {{ return(none) }}
    {% endif %}

    {% do tidemark._index_for_proof(stream, inputs, proof) %}
    {% set reach = {'whole': whole} if whole else tidemark._reach(stream, state, inputs, proof) %}
    {% set inputs = tidemark._with_looks(stream, state, inputs, proof, true) if reach.whole and not whole else inputs %}
    {% do tidemark._require_unpurged_reach(stream, inputs, proof, reach) %}
    {% set logic = dict(logic, whole=reach.whole, **tidemark._lineage_of(stream.node)) %}
    {% do tidemark._remark(tidemark._way(logic)) %}
    {{ return(tidemark._window(
        to=to,
        scopes=none if reach.whole else reach.scopes,
        logic=logic,
        basis={'inputs': inputs, 'proof': proof, 'last': last, 'state': state}
    )) }}
{% endmacro %}


{# Which way a batch with this logic went, and why. #}
{% macro _way(logic) %}
    {{ return('whole, since ' ~ logic.whole if logic.whole
        else 'narrow, by ' ~ ('trust_on' if logic.is_trusted else 'its proof')) }}
{% endmacro %}


{# The model's query in the window's scopes, once for each. Where it is sound, a scope cuts its input down too. #}
{% macro _read_derivation(stream, window) %}
    {% if window.scopes is none %}
        {{ return(tidemark._read(stream)) }}
    {% endif %}
    {% set queries = [] %}
    {% for scope in window.scopes %}
        {% set parts = [] %}
        {% for part in modules.re.split('(true /[*] tidemark:follow [^*]* [*]/)', stream.query.sql) %}
            {% do parts.append(tidemark._cut_down_to(scope)
                if scope.cut and loop.index0 == 2 * scope.cut.number + 1 else part) %}
        {% endfor %}
        {% do queries.append('(\n' ~ parts | join ~ '\n)') %}
    {% endfor %}
    {{ return(tidemark._rows_reached(window.scopes, queries) or tidemark._read(stream) ~ ' and false') }}
{% endmacro %}
