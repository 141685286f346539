{# Which groups a run of a derived model recomputes. #}

{#
    The model that is being run: its `settings`, and its `calls` of in_changed_groups. One that follows a `stream` holds
    it until the commit, so that the query reads it as of one batch, and knows the `progress` made in it.
#}
{% macro _derived_model() %}
    {% set subject, goes_on, calls = 'model ' ~ model.name, is_incremental(), [] %}
    {% for call in tidemark._markers('groups', model.compiled_code) | unique(attribute='table') %}
        {% set stream = none if call.get('cursor') else tidemark._followed_stream(call, lock='shared') %}
        {% set progress = tidemark._progress(this, stream) if stream and goes_on else none %}
        {% set is_current = progress and progress.is_current %}
        {% do calls.append(dict(
            call,
            stream=stream,
            state=tidemark._state(stream) if stream else none,
            after=progress.batch if is_current else none,
            is_hidden=is_current and tidemark._ledger_rows(stream, tidemark._hides_changes_since(progress.batch))
        )) %}
    {% endfor %}
    {{ return({
        'subject': subject, 'relation': this, 'calls': calls, 'is_incremental': goes_on,
        'settings': tidemark._settings_of_derived_model(subject),
    }) }}
{% endmacro %}


{% macro _settings_of_derived_model(subject) %}
    {% set declared, settings = tidemark._declared_settings(), {} %}
    {% set given, problems = tidemark._given_settings(model), [] %}
    {% for name in ['trust_on', 'static', 'on_hold', 'audit'] %}
        {% set value = given.get(name) if given is mapping else none %}
        {% set expected = value is not none and tidemark._expected_of_setting(declared[name], value) %}
        {% do problems.append(name ~ ' is ' ~ tojson(value) ~ '. Give ' ~ expected ~ '.') if expected %}
        {% do settings.update({name: declared[name].get('default') if value is none else value}) %}
    {% endfor %}
    {% do tidemark._fail_on(subject, problems) %}
    {{ return(settings) }}
{% endmacro %}


{# A model of one stream alone cannot show half of a load. And what has been erased must go, whatever is held. #}
{% macro _holds_to_wait_for(follower) %}
    {% set streams = {} %}
    {% for call in follower.calls if call.stream %}
        {% do streams.update({call.input: {'name': call.stream.name, 'is_held': call.state.hold}}) %}
    {% endfor %}
    {% set goes_on = (streams and tidemark._parents(model) | length == 1)
        or follower.calls | selectattr('is_hidden') | list %}
    {{ return([] if goes_on else tidemark._awaited_inputs(model, streams)) }}
{% endmacro %}


{#
      whole         why it recomputes all groups, as a clause; or none
      changed       otherwise, by the table of each call that has any, a query for its groups
      looks         by the same, each plain table with the look at it
      unfollowed    by id, the other inputs that count, each with its `position`
      is_proved     whether a run can be narrow at all
      logic         what the rows depend on besides. The progress keeps it, with those positions and the looks' runs
#}
{% macro _way_of_groups(follower) %}
    {% set proof, last = tidemark._proof_of_groups(follower), tidemark._last_logic(follower) %}
    {# While an input's table still has its tombstones, the same SQL is another query. #}
    {% set is_mixed = follower.calls | selectattr('stream') | rejectattr('stream.tombstones') | list %}
    {% set logic = {
        'sql': proof.digest ~ ('+' if is_mixed else ''), 'session': last.session_now,
        'is_trusted': proof.is_trusted, 'on_schema_change': config.get('on_schema_change') or 'ignore',
    } %}
    {% set unfollowed, causes = tidemark._unfollowed_inputs(follower, proof), [
        (not follower.is_incremental, 'it is a full refresh' if should_full_refresh() else 'it is its first run'),
        (proof.whole, proof.whole),
        ('sql' not in last, 'its last run left no record of its query'),
        (last.get('sql') != logic.sql, 'its query has changed'),
        (last.get('on_schema_change') != logic.on_schema_change, 'its on_schema_change has changed'),
        (last.get('session') != logic.session, "the session's time zone or other settings have changed"),
        (last.get('is_trusted') and not logic.is_trusted, 'its groups are no longer taken on trust'),
    ] %}
    {% for id, input in unfollowed.items() %}
        {% do causes.append(
            (last.get('positions', {}).get(id) != input.position, input.name ~ ' has changed, and is not followed')
        ) %}
    {% endfor %}

    {% set changed, looks = {}, {} %}
    {% for call in follower.calls if call.stream %}
        {% set stream, to = call.stream, call.state.batch or 0 %}
        {% do tidemark._require_groups_of(stream, call.groups, follower.subject) if causes | selectattr(0) | list %}
        {% do causes.append(
            (call.after is none or call.is_hidden, stream.name ~ ' has been reset, converted, erased from or pruned')
        ) %}
        {% do changed.update({
            call.table: tidemark._changed_groups(stream, call.groups, call.after, to, not tidemark._locks_hold()),
        }) if call.after is not none and call.after < to %}
    {% endfor %}
    {% for call in follower.calls if not call.stream %}
        {% do tidemark._require_groups_in_source(follower.subject, call, tidemark._tallies_of(this))
            if loop.first and follower.is_incremental and 'sql' not in last %}
        {% set earlier = looks.values() | map('first') | selectattr('relation', 'equalto', call.relation) | list %}
        {% set key = call.input ~ ' ' ~ earlier | length %}
        {% set table = tidemark._grouped_by(
            tidemark._plain_table(follower.subject, call, key, tidemark._tallies_of(this)), call.groups.values() | list
        ) %}
        {% set look = tidemark._look(
            this, table, last.get('runs', {}).get(key), follower.settings.audit,
            reads_all=causes | selectattr(0) | list, starts_over=not follower.is_incremental
        ) %}
        {% do causes.append((look.obstacle, look.obstacle)) %}
        {% do looks.update({call.table: (table, look)}) %}
        {% do changed.update({call.table: tidemark._groups_in_tally(table, look.changed)}) if look.changes %}
    {% endfor %}
    {% set whole = tidemark._first(causes | selectattr(0) | map('last')) %}
    {{ return({
        'whole': whole, 'changed': changed, 'looks': looks, 'unfollowed': unfollowed,
        'logic': logic, 'is_proved': not proof.whole,
    }) }}
{% endmacro %}


{# Here `whole` is also set if the groups are not proved. Without a proof, every other parent counts as unfollowed. #}
{% macro _proof_of_groups(follower) %}
    {% set proof = tidemark._proof(model, model.compiled_code) %}
    {% set whole = proof.whole or tidemark._first(proof.calls | rejectattr('scopes') | map(attribute='reason')) %}
    {% set others = tidemark._parents(model) | map(attribute='unique_id')
        | reject('in', follower.calls | map(attribute='input') | list) | list %}
    {% set is_trusted = whole is not none and follower.settings.trust_on %}
    {{ return({
        'digest': proof.digest, 'whole': none if is_trusted else whole, 'is_trusted': is_trusted,
        'unfollowed': others if whole else proof.unfollowed,
    }) }}
{% endmacro %}


{# A whole run has no use for them, unless a purge may come before the proof does, and forbid another whole run. #}
{% macro _unfollowed_inputs(follower, proof) %}
    {% set inputs, is_needed = {}, not proof.whole or follower.calls | rejectattr('stream') | list %}
    {% for node in (tidemark._parents(model) if is_needed else [])
        if node.unique_id in proof.unfollowed and not tidemark._is_static(follower.settings, node) %}
        {% set place = tidemark._place_read(model, model.compiled_code, node) %}
        {% set input = tidemark._stream_input(follower, place, 'shared', optional=true)
            if node.config.get('materialized') == 'incremental_versioned'
            else tidemark._fingerprinted(tidemark._table_input(node.name, place.relation_name)) %}
        {% do inputs.update({node.unique_id: input}) if input %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}


{# The logic that the last run recorded, if any, and a digest of the `session_now`. #}
{% macro _last_logic(follower) %}
    {% set table = tidemark._progress_table(this) %}
    {% set has_logic = follower.is_incremental and tidemark._find_column(tidemark._columns_of(table), 'logic') %}
    {% set found = tidemark._row('select ' ~ tidemark._sql('session') ~ ' as session_now, '
        ~ ('(select max(logic) from ' ~ table ~ ')' if has_logic else 'null') ~ ' as logic') %}
    {{ return(dict(fromjson(found.logic or '{}'), session_now=local_md5(found.session_now or ''))) }}
{% endmacro %}


{# A changed group is safe if it is told by the same columns as the purged ones, and is none of them. #}
{% macro _require_unpurged(follower, way, counts) %}
    {% for purged in follower.calls if purged.table in way.looks and way.looks[purged.table][1].lost %}
        {% set table, look = way.looks[purged.table] %}
        {% do tidemark._require_whole_table(table, look, way.whole) if way.whole %}
        {% for call, count in zip(follower.calls, counts) if count %}
            {% set values = dict(zip(purged.groups | list, tidemark._expressions(table.typed, 'purged'))) %}
            {% set shared = [] %}
            {% for name in call.groups if name in values %}
                {% do shared.append(values[name]) %}
            {% endfor %}
            {% set is_told = shared | length == call.groups | length %}
            {% set is_wanted = tidemark._is_changed(call.table, shared) if is_told else 'true' %}
            {% do tidemark._require_whole_groups(table, look, is_wanted) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{# For _following, once the query has run. If it `has_read` rows, an input that no lock holds may have moved. #}
{% macro _covered_by(follower, way, has_read) %}
    {% set positions, runs, covered = {}, {}, {} %}
    {% for id, input in way.unfollowed.items() %}
        {% do positions.update({
            id: input.position_as_read(input) if has_read and not input.get('stream') else input.position,
        }) %}
    {% endfor %}
    {% for table, look in way.looks.values() %}
        {% do tidemark._look_again(table, look) if has_read %}
        {% do tidemark._grant_reading(table.tallies, [config.get('grants')]) %}
        {% do runs.update({table.key: look.run}) %}
    {% endfor %}
    {% set logic = tidemark._json(dict(way.logic, positions=positions, runs=runs)) %}
    {% for call in follower.calls %}
        {% do covered.update({
            call.input: {'stream': call.stream, 'to': (call.state.batch or 0) if call.stream else 0, 'logic': logic},
        }) %}
    {% endfor %}
    {{ return(covered) }}
{% endmacro %}
