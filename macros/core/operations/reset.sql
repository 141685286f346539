{# Sets the stream's tables and its snapshots aside, so that its next run starts over. #}
{% macro _reset(stream, signature) %}
    {% set renamed = tidemark._put_aside(tidemark._end_history(stream, signature)) %}
    {% if not renamed %}
        {% do tidemark._fail(
            stream.subject, 'it has not been built in ' ~ stream.table.schema ~ ', so there is nothing to reset.'
        ) %}
    {% endif %}
    {% set summary = 'RESET: the next run starts over. Kept aside: ' ~ renamed.values() | join(', ') %}
    {{ return(tidemark._conclude(stream, summary, {'kept': renamed})) }}
{% endmacro %}


{# Closes the stream's ledger. Returns the tables that a new history must not find, whether or not they exist. #}
{% macro _end_history(stream, signature) %}
    {% do tidemark._lock(stream.table) %}
    {% set stored = tidemark._stored(stream) %}
    {% set stored = dict(stored, table=[]) if tidemark._is_foreign(stored) else stored %}
    {% if stored.ledger %}
        {% do tidemark._require_known_format(stream) %}
        {% do tidemark._finish_commit(stream, stored, before='reset') %}
        {% set as_stored, state = dict(stream, layout=tidemark._stored_layout(stream)), tidemark._state(stream) %}
        {% do tidemark._commit(as_stored, state, [tidemark._record(
            as_stored, state, dict(signature, outcome='decided', decision='reset')
        )]) %}
        {% do tidemark._at('before_reset', stream, stored) %}
    {% endif %}

    {% set relations = tidemark._tables(stream, lacking='outlives_reset') %}
    {% for snapshot in tidemark._snapshots_of(stream) %}
        {% do tidemark._lock(snapshot) %}
        {% do relations.extend([snapshot, tidemark._progress_table(snapshot)]) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}
