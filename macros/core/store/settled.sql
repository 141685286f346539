{#
    A stream is settled once a run has checked its settings and its query, and has fitted its tables. All of that
    follows from the package's code, the model's code and configuration, and the columns of its query and its tables.
    The run keeps a digest of those, the `basis`, with what it has worked out from them. A later run that arrives at
    the same basis need not check or fit anything.

    What is kept is data, in a marker at the head of the saved query. So that query's seal covers it too.
#}

{#
    The settled `stream` and its `state`, by two calls where the engine allows it. If the stream is not settled, or
    anything has changed, there are at most the columns that its query `returned`. Call it under the lock.
#}
{% macro _as_settled(placed, sql) %}
    {# dbt's cache may be out of date. Here that only costs time. #}
    {% if should_full_refresh() or not adapter.get_relation(this.database, this.schema, this.identifier) %}
        {{ return({}) }}
    {% endif %}
    {% set mark = tidemark._failure_mark(placed.table) %}
    {% set survey = tidemark._survey(
        placed.relations + [placed.audits, placed.saved_query, mark] + tidemark._at('watches', placed) | sum(start=[]),
        sql,
        doubt=tidemark._sql('made_after', placed.table, placed.tombstones) or tidemark._sql('view_query', placed.table)
    ) %}
    {% set returned, listed = tidemark._as_columns(survey.described), survey.listed %}
    {% set seal = tidemark._seal_among(listed['' ~ placed.saved_query] | map(attribute='column_name') | map('lower')) %}
    {% if survey.has_rows or not (seal or '').endswith(tidemark._basis(placed, sql, returned, listed)) %}
        {{ return({'returned': returned}) }}
    {% endif %}

    {% set found = dict(placed, has_audits=true, listed=listed, problems=[]) %}
    {% set state = tidemark._state(found, with_saved=true) %}
    {% set kept = state.saved_rows == 1 and tidemark._seal_of(state.saved_query) == seal
        and tidemark._markers('settled', state.saved_query)[0].kept %}
    {% if not kept or state.saved_version != kept.settings.transform_version or state.outcome == 'claimed'
        or state.layout != kept.layout or state.format_version != tidemark._format_version() %}
        {{ return({'returned': returned}) }}
    {% endif %}

    {% do tidemark._memory().update({'_tidemark_failed_' ~ placed.table: mark}) if listed[mark | string] %}
    {% set settings = dict(kept.settings, checks=tidemark._given_settings(placed.node).get('checks') or {}) %}
    {% set declared = dict(dict(found, **kept), settings=settings) %}
    {{ return({'state': state, 'stream': tidemark._with_columns(
        declared, tidemark._listed_columns(placed, listed), tidemark._query(declared, sql, returned, is_checked=true)
    )}) }}
{% endmacro %}


{#
    The marker that settles a stream whose tables have just been fitted. It is empty if the next run would still have
    something to do: after a table that `is_renewed` and yet to be swapped in, or for a step that looks further afield.
#}
{% macro _settlement(stream, is_renewed) %}
    {% if is_renewed or tidemark._is_disposable() or tidemark._steps_at('before_run', stream) %}
        {{ return('') }}
    {% endif %}
    {% set listed = tidemark._survey(stream.relations + [stream.audits]).listed %}
    {# The checks are SQL, so they are only ever taken from the model. #}
    {% set kept = {
        'settings': dict(stream.settings, checks={}), 'mode': stream.mode, 'roles': stream.roles, 'logic': stream.logic,
        'layout': stream.layout,
    } %}
    {{ return(tidemark._marker('settled', {
        'basis': tidemark._basis(stream, stream.query.sql, stream.query.returned, listed), 'kept': kept,
    }) if stream.columns == tidemark._listed_columns(stream, listed) else '') }}
{% endmacro %}


{% macro _basis(stream, sql, returned, listed) %}
    {% set node = stream.node %}
    {% set parts = [
        tidemark._digest_of_package(), dbt_version, target.database, var('tidemark_defaults', none),
        tidemark._is_disposable(), node.config, node.unrendered_config | list | sort, node.columns, node.constraints,
        tidemark._logic(node), sql, returned,
    ] %}
    {% for above in [graph.nodes[node.unique_id]] + tidemark._unstored_above(node) %}
        {% do parts.extend([above.raw_code, above.depends_on.nodes]) %}
    {% endfor %}
    {% for table in stream.relations + [stream.audits] %}
        {% for fact in ['column_name', 'data_type'] %}
            {% do parts.extend([table, listed[table | string] | map(attribute=fact) | list]) %}
        {% endfor %}
    {% endfor %}
    {{ return(local_md5(parts | join('\n'))[:24]) }}
{% endmacro %}


{% macro _listed_columns(stream, listed) %}
    {{ return(tidemark._stored_columns({
        'table': tidemark._as_columns(listed[stream.table | string], stream.table),
        'journal': tidemark._as_columns(listed[stream.journal | string], stream.journal),
    })) }}
{% endmacro %}
