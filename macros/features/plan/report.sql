{# A stream's line in a plan, as the macro and the command both give it. #}

{# `batch` is the newest that the stream has stored. #}
{% macro _planned(id, action, detail, keeps_old_logic=false) %}
    {% set node = graph.nodes[id] %}
    {% set name = tidemark._name_among(node, tidemark._stream_nodes()) %}
    {% set verdict = {
        'nothing': 'has nothing to do',
        'fits': 'fits what is stored',
        'publish': 'would publish',
        'build': 'would be built',
        'change_columns': 'would change its columns',
        'rename': 'would be renamed',
        'hold': 'would be held',
        'refresh': 'needs a refresh',
        'migrate': 'needs migrate',
        'reset': 'needs a reset',
        'fail': 'would fail',
        'replaced': 'would lose settings',
        'skip': 'would be skipped',
        'unknown': 'cannot be planned',
    }[action] %}
    {% set command = 'tidemark show ' ~ name if action == 'hold'
        else 'tidemark ' ~ action ~ ' ' ~ name ~ ' --by WHO --note WHY' if action in ('migrate', 'reset')
        else 'dbt run --full-refresh --select ' ~ tidemark._selector(node) if action == 'refresh' or keeps_old_logic
        else none %}
    {{ return({
        'name': name, 'action': action, 'verdict': verdict, 'detail': detail, 'fails': false, 'command': command,
        'columns': {'added': [], 'removed': [], 'retyped': []}, 'warnings': [], 'batch': none,
    }) }}
{% endmacro %}


{# Under --defer, a stream that has been given another alias will not find the table of its old one. #}
{% macro _place_in_production(node) %}
    {% set place = node.get('defer_relation') or node %}
    {{ return(tidemark._relation_of(dict(place, alias=node.alias) if 'alias' in tidemark._moved_by(node) else place)) }}
{% endmacro %}


{# The settings that say where a stream lies, and that differ from those of the project which it is deferred to. #}
{% macro _moved_by(node) %}
    {% set earlier, names = (node.get('defer_relation') or node).config, [] %}
    {% for name in ['database', 'schema', 'alias']
        if earlier and node.config.materialized == 'incremental_versioned' and earlier[name] != node.config[name] %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# A stream's `state`, and its `columns` under the names that they are to have. #}
{% macro _standing(stream) %}
    {% set stored, columns = tidemark._stored(stream), [] %}
    {% set renames = tidemark._column_renames(stream, stored.journal) %}
    {% for column in tidemark._stored_columns(stored) %}
        {% do columns.append(dict(column, name=renames.get(column.name, column.name))) %}
    {% endfor %}
    {% set state = tidemark._state(dict(stream, has_audits=stored.audits != [])) if stored.ledger else {} %}
    {{ return({'columns': columns, 'state': state}) }}
{% endmacro %}


{% macro _changed_names(before, after) %}
    {% set changes = tidemark._column_changes(before, after) %}
    {{ return({
        'added': changes.added | map(attribute='name') | list,
        'removed': changes.removed | map(attribute='name') | list,
        'retyped': (changes.widened + changes.retyped) | map(attribute='name') | list,
    }) }}
{% endmacro %}


{% macro _changes_in_words(renames, columns) %}
    {% set parts = ['renames ' ~ renames | join(', ')] if renames else [] %}
    {% for change, verb in [('added', 'adds'), ('removed', 'drops'), ('retyped', 'retypes')] if columns[change] %}
        {% do parts.append(verb ~ ' ' ~ columns[change] | join(', ')) %}
    {% endfor %}
    {{ return(parts) }}
{% endmacro %}
