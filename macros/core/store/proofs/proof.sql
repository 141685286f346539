{#
    What is proved of a model's compiled `sql`. `columns` may give those of some inputs by id, to spare looking them up.
      digest       of the query, as in _plain_query
      whole        why each run must work everything out, as a clause after "since"; or none, if the rows follow from
                   the inputs alone, but for the columns that are `stamps` or under ignore_changes
      calls        of follow and in_changed_groups, each with its `kind`, `input` and written `on`, and:
        number       its place among the markers of its kind
        scopes       each is the model's columns with their SQL over the input's. A change there reaches only rows
                     that have its old or new values in some scope. If there is no scope, `reason` says why
        cuts         whether the rows of the one scope come out the same when the call is cut down to it
        joined       for each scope, the other inputs that are looked up by it: pairs of an id and its SQL
      unfollowed   the ids of the inputs that it reads besides
      reaches      by the id of each parent, where its values may be: for each read, a scope `by` and a `level`
        rows         those rows, which are the input row's own
        sums         those groups, which hold only counts, sums and averages
        groups       those groups
        all          anywhere
#}
{% macro _proof(node, sql, columns={}) %}
    {% set query = tidemark._plain_query(node, sql) %}
    {{ return(tidemark._usable_proof(node, query, tidemark._filed_proof(node, query.digest), columns)) }}
{% endmacro %}


{# The file is a macro in the user's project. Each line checks itself, so an edit or a merge spoils only that line. #}
{% macro _filed_proof(node, digest) %}
    {% set filed = tidemark_proofs() if tidemark_proofs is defined else '' %}
    {% set name = tidemark._json(node.unique_id) %}
    {% set pattern = '(\\w{32}) (' ~ modules.re.escape(name) ~ ' ' ~ digest ~ ' ([^\\r\\n]*))' %}
    {% for checksum, line, proof in modules.re.findall(pattern, filed) if local_md5(line) == checksum %}
        {{ return(fromjson(proof)) }}
    {% endfor %}
    {{ return({'whole': (
        'its proof is damaged, or is for other SQL' if name in filed else 'it has no proof'
    ) ~ '. Run `tidemark prove`'}) }}
{% endmacro %}


{# The prover sees no types, and only foresees the inputs' columns. This keeps as much of a proof as fits them. #}
{% macro _usable_proof(node, query, filed, columns={}) %}
    {% set inputs = tidemark._inputs_of_proof(query, filed.get('columns', {}), columns) %}
    {% set misfit = tidemark._misfit(inputs) %}
    {% set proof = {'whole': misfit} if misfit else filed %}

    {% set ignored = tidemark._given_settings(node).get('ignore_changes') or [] %}
    {% set ignored = ([ignored] if ignored is string else ignored) | map('lower') | list %}
    {% set compared = proof.get('changing', []) | map('lower') | reject('in', ignored) | list %}
    {% set whole = proof.whole or (compared[0] ~ ' changes from run to run, and is not under ignore_changes'
        if compared else none) %}

    {% set calls, reaches = [], {} %}
    {% for call in query.calls if call.kind in ('follow', 'groups') %}
        {% set usable = tidemark._no_scope(whole) if whole
            else tidemark._usable_call(call, proof.calls[loop.index0], inputs, ignored) %}
        {% set number = calls | selectattr('kind', 'equalto', call.kind) | list | length %}
        {% do calls.append(dict(call, number=number, **usable)) %}
    {% endfor %}
    {% set unscoped = calls | selectattr('kind', 'equalto', 'groups') | rejectattr('scopes') | list %}
    {% for call in calls if unscoped %}
        {% do call.update(tidemark._no_scope(unscoped[0].reason)) %}
    {% endfor %}
    {% for id in tidemark._parents(node) | map(attribute='unique_id') %}
        {% do reaches.update({id: []}) %}
        {% for reach in (proof.reaches.get(id, []) if 'reaches' in proof else [{'level': 'all', 'by': {}}]) %}
            {% set by = tidemark._usable_on(reach.by, inputs, ignored) %}
            {% set level = reach.level if not by.reason else 'groups' if by.on and reach.level != 'rows' else 'all' %}
            {% do reaches[id].append({'level': level, 'by': {} if level == 'all' else by.on}) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        'digest': query.digest, 'whole': whole, 'calls': calls, 'reaches': reaches,
        'stamps': proof.get('stamps', []), 'unfollowed': proof.get('unfollowed', []),
    }) }}
{% endmacro %}


{# A part of a sound `on` is sound too, but in_changed_groups has all of its own in the query already. #}
{% macro _usable_call(call, proved, inputs, ignored) %}
    {% set scopes, joined = [], [] %}
    {% for scope in proved.scopes %}
        {% set usable = tidemark._usable_on(scope, inputs, ignored) %}
        {% if not usable.on or (usable.reason and call.kind == 'groups') %}
            {{ return(tidemark._no_scope(usable.reason)) }}
        {% endif %}
        {% do scopes.append(usable.on) %}
        {% do joined.append(tidemark._joined_by(scope, usable.on)) %}
    {% endfor %}
    {{ return(dict(proved, scopes=scopes, joined=joined)) }}
{% endmacro %}


{# An input that is read twice, as in a self-join, may come once for each. #}
{% macro _joined_by(scope, on) %}
    {% set reads = {} %}
    {% for name in on %}
        {% set seen = [] %}
        {% for id, sql in scope[name].alike | sum(start=[]) %}
            {% set nth = seen | selectattr(0, 'equalto', id) | list | length %}
            {% do reads.setdefault(id ~ ' ' ~ nth, (id, []))[1].append(sql) if (id, sql) not in seen %}
            {% do seen.append((id, sql)) %}
        {% endfor %}
    {% endfor %}
    {{ return(reads.values() | list) }}
{% endmacro %}


{% macro _no_scope(reason) %}
    {{ return({'scopes': [], 'cuts': false, 'reason': reason}) }}
{% endmacro %}
