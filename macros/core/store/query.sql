{#
    What a model's compiled SQL declares:
      sql, returned       the query, and its columns
      columns             those of them that are stored, in the types that a table can have
      scans               its calls of in_window, each with the `expressions` of the cursor, those for the stream's
                          whole `place`, and its own `marker`
      bounds, manifest    the relations given there, or none; and `listed`, the columns of the manifest
      follows             its calls of `follow`, each with its `input`'s id, its `groups` or none, and its `marker`
      problems            what does not fit the stream's settings
      is_checked          whether an earlier run has found no problem with this very query, settings and columns
      is_saved            whether it is that of an earlier run
#}
{% macro _query(stream, sql, returned=none, is_checked=false) %}
    {% set scans, returned = [], returned or tidemark._query_columns(sql) %}
    {% set dividers = stream.roles.items() | selectattr('1.places_rows') | map('first') | list %}
    {% for scan in tidemark._markers('window', sql) %}
        {% set dividing = scan.items() | selectattr(0, 'in', dividers) %}
        {% do scans.append(dict(scan, place=dividing | map('last') | sum(start=[]) + scan.expressions)) %}
    {% endfor %}
    {% set query = {
        'sql': sql,
        'returned': returned,
        'is_checked': is_checked,
        'scans': scans,
        'follows': tidemark._markers('follow', sql) | unique(case_sensitive=true, attribute='marker') | list,
        'bounds': tidemark._first(scans | map(attribute='bounds') | select),
        'manifest': tidemark._first(scans | map(attribute='manifest') | select),
    } %}
    {% set problems = [] if is_checked else tidemark._problems_of_query(stream, query) %}
    {% set stored = returned | reject('in', tidemark._problem_columns(returned)) | list %}
    {% set storable = tidemark._engine().storable %}
    {{ return(dict(
        query,
        columns=storable(stored, stream.table) if storable else stored,
        listed=tidemark._query_columns('select * from ' ~ query.manifest) if query.manifest and not problems else [],
        problems=problems
    )) }}
{% endmacro %}


{% macro _problems_of_query(stream, query) %}
    {% set cursor, rules, problems = stream.settings.cursor or [], tidemark._mode_rules(stream.mode), [] %}
    {% for scan in query.scans
        if scan.expressions | length != (1 if cursor is string else cursor | length)
        and (cursor or not rules.needs_cursor) %}
        {% do problems.append('in_window is given ' ~ tojson(scan.expressions) ~ ', but cursor is '
            ~ tojson(cursor or none) ~ '. Give it one expression for each column of the cursor.') %}
    {% endfor %}
    {% for name in tidemark._settings_with('places_rows') %}
        {% set given = stream.settings[name] or [] %}
        {% for scan in query.scans if scan.get(name, []) | length != (1 if given is string else given | length) %}
            {% do problems.append("in_window's " ~ name ~ ' is ' ~ tojson(scan.get(name)) ~ ', but the setting is '
                ~ tojson(given or none) ~ '. Give one expression for each column of the setting, '
                ~ "as in in_window('offs', " ~ name ~ "='part').") %}
        {% endfor %}
    {% endfor %}
    {% for name in ['bounds', 'manifest'] if '__dbt__cte__' in (query[name] or '') %}
        {% do problems.append("in_window's " ~ name
            ~ ' is an ephemeral model, which cannot be queried alone. Make it a view.') %}
    {% endfor %}
    {% if query.follows and not rules.follows %}
        {% do problems.append("its query calls tidemark.follow. Set mode to 'derived'.") %}
    {% endif %}
    {% if query.manifest and not rules.takes_manifest %}
        {% do problems.append(
            "in_window has a manifest, which lists extracts. Set mode to 'extracts', or remove it."
        ) %}
    {% endif %}
    {% set asked = ((stream.node.config.get('meta') or {}).get('tidemark') or {}).gates or {} %}
    {% if asked.backwards is true and not (stream.settings.published_at or query.manifest) %}
        {% do problems.append("gates.backwards is on, but published_at is not set. "
            ~ "Give the column with the publisher's own time, or give in_window a manifest.") %}
    {% endif %}
    {% for cast in tidemark._markers('invalid', query.sql) if not tidemark._find_column(query.returned, cast.column) %}
        {% do problems.append('a cast in its query reports bad values in the column ' ~ cast.column
            ~ ', which the final select leaves out, so they would become NULL. Select that column too.') %}
    {% endfor %}
    {{ return(problems + (tidemark._problems_of_follows(stream, query) if rules.follows else [])) }}
{% endmacro %}


{# dbt compiles a model only to run it, so tests and operations read the source by the query that ran last. #}
{% macro _save_query(stream, settlement='') %}
    {% set stamps = tidemark._stamps_marker(stream.query.sql) if tidemark._mode_rules(stream.mode).follows else '' %}
    {% set current = {
        'query': settlement ~ tidemark._code_marker(stream.node) ~ tidemark._contract_marker(stream.node) ~ stamps
            ~ stream.query.sql,
        'transform_version': stream.settings.transform_version,
    } %}
    {% set rows = tidemark._saved_query_rows(stream) %}
    {% if rows == [dict(current, **{tidemark._seal_of(current.query): none})] %}
        {{ return(none) }}
    {% endif %}

    {% do tidemark._write_saved_query(stream, current) %}
    {% do tidemark._review_casts_above(stream)
        if current.transform_version not in rows | map(attribute='transform_version') | list %}
{% endmacro %}


{# An opened stream with the query that ran last. It has none if it has not read its source yet. #}
{% macro _with_saved_query(stream) %}
    {% set saved = tidemark._saved_query(stream) %}
    {{ return(dict(stream, query=dict(tidemark._query(stream, saved.query), is_saved=true) if saved else none)) }}
{% endmacro %}


{# Tells whether a saved query is of the model's code as it is now. Its config() is no part of that. #}
{% macro _code_marker(node) %}
    {% set code = modules.re.sub('(?s)[{][{]-?\\s*config\\s*[(].*?[)]\\s*-?[}][}]', '', tidemark._logic(node) | join) %}
    {{ return(tidemark._marker('code', {'digest': local_md5(code)})) }}
{% endmacro %}


{# The SQL that ran last; or none, if the model's code has changed since. #}
{% macro _saved_sql_if_current(stream) %}
    {% set saved = tidemark._saved_query(stream) %}
    {{ return(saved.query if saved and tidemark._code_marker(stream.node) in saved.query else none) }}
{% endmacro %}
