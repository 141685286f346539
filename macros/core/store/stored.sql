{# What is stored of a stream, and whether this release and these settings can read it. #}

{# The columns of each of the stream's tables, by role; an empty list for one that does not exist. #}
{% macro _stored(stream) %}
    {% set mark = tidemark._failure_mark(stream.table) %}
    {% set catalog = tidemark._catalog(stream.relations + [stream.saved_query, stream.audits, mark]) %}
    {% do tidemark._memory().update({'_tidemark_failed_' ~ stream.table: mark}) if mark.identifier in catalog %}
    {% set stored = {} %}
    {% for role in ['table', 'tombstones', 'journal', 'quarantine', 'ledger', 'saved_query', 'audits'] %}
        {% do stored.update({role: catalog.get(stream[role].identifier, [])}) %}
    {% endfor %}
    {{ return(stored) }}
{% endmacro %}


{# The model's columns as stored. Types are the journal's, since a contract may give the table others. #}
{% macro _stored_columns(stored) %}
    {% set names = stored.table | map(attribute='name') | reject('in', tidemark._bookkeeping_names()) | list %}
    {% set journalled, columns = tidemark._by_name(stored.journal), [] %}
    {% for name in names if name in journalled %}
        {% do columns.append(journalled[name]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# Whether the tombstones are there, in the table's columns. One that a hook has added to the table does not count. #}
{% macro _has_tombstones(stored) %}
    {% set own = stored.journal | map(attribute='name') | list %}
    {{ return(
        stored.table | selectattr('name', 'in', own) | list == stored.tombstones | selectattr('name', 'in', own) | list
    ) }}
{% endmacro %}


{# Returns the `layout` and the `format` that it is stored by. Both are none until it has a batch. #}
{% macro _require_readable(stream, stored) %}
    {% set query %}
        select newest._layout, (select max(ledger.format_version) from {{ stream.ledger }} as ledger) as newest_format
        from {{ stream.ledger }} as newest
        order by newest.batch desc
        limit 1
    {% endset %}
    {# A later format may keep its layout elsewhere. #}
    {% set last = stored.ledger | selectattr('name', 'equalto', '_layout') | list
        and tidemark._row(query, 'Read the format and the settings that it is stored by.') or {} %}
    {% do tidemark._require_known_format(stream, last.get('newest_format')) %}
    {# An interrupted first build may have got no further than an empty ledger. #}
    {% if not stored.journal and (stored.table or last) %}
        {% do tidemark._fail(stream.subject, 'its journal ' ~ stream.journal ~ ' is missing. Restore it from a backup, '
            ~ 'or start over with `tidemark reset ' ~ stream.name ~ '`.', needs='reset') %}
    {% endif %}
    {% if stored.journal and not last and tidemark._row(
        'select 1 as found from ' ~ stream.journal ~ ' where ' ~ tidemark._is_newest_in(stream.ledger, 0) ~ ' limit 1',
        'See that the journal is empty too.'
    ) %}
        {% do tidemark._fail(stream.subject, 'its ledger ' ~ stream.ledger ~ ' is empty, but its journal is not. '
            ~ 'Restore the ledger from a backup, or start over with `tidemark reset ' ~ stream.name ~ '`.',
            needs='reset') %}
    {% endif %}
    {{ return({'layout': last.get('_layout'), 'format': last.get('newest_format')}) }}
{% endmacro %}


{# Whether something else has taken the table's place, as when the model has run as a `table` or a `view`. #}
{% macro _is_foreign(stored) %}
    {{ return(stored.table and not stored.table | selectattr('name', 'equalto', '_tidemark_batch') | list) }}
{% endmacro %}


{% macro _refuse_foreign_table(stream) %}
    {% do tidemark._fail(stream.subject, stream.table ~ " is not the stream's own table: it has no _tidemark_batch, as "
        ~ 'when the model has run as a table or view. The journal and checkpoint are whole. Drop it and run the model, '
        ~ 'which restores the table and reads on; or run `dbt run --full-refresh --select '
        ~ tidemark._selector(stream.node) ~ '`, which keeps it aside and reads the source again.', needs='refresh') %}
{% endmacro %}


{% macro _stored_layout(stream) %}
    {{ return(tidemark._value(
        'select _layout from ' ~ stream.ledger ~ ' order by batch desc limit 1',
        'Read the settings that it is stored by.'
    )) }}
{% endmacro %}


{# The stream as its ledger says to read what is `stored`, whatever the model's settings are by now. #}
{% macro _as_stored(stream, stored) %}
    {% set settings = dict(tidemark._default_settings(), lookback=0) %}
    {% for name, value in fromjson(tidemark._stored_layout(stream)).items() if name in tidemark._layout_settings() %}
        {% do settings.update({name: value}) %}
    {% endfor %}
    {% for name in tidemark._settings_with('reads_stored') %}
        {% do settings.update({name: stream.settings[name]}) %}
    {% endfor %}
    {{ return(tidemark._with_columns(
        dict(stream, settings=settings, mode=settings.mode, problems=[]),
        tidemark._stored_columns(dict(stored, table=stored.table or stored.journal))
    )) }}
{% endmacro %}


{% macro _layout_settings() %}
    {{ return(['mode', 'unique_key', 'cursor'] + tidemark._settings_with('places_rows') + ['version']) }}
{% endmacro %}


{# By each setting in which two layouts differ, what it `was` and is `now`. #}
{% macro _layout_changes(stored, current) %}
    {% set was, now, changes = fromjson(stored or current), fromjson(current), {} %}
    {% for setting in tidemark._layout_settings() if was.get(setting, []) != now.get(setting, []) %}
        {% do changes.update({setting: {'was': was.get(setting, []), 'now': now.get(setting, [])}}) %}
    {% endfor %}
    {{ return(changes) }}
{% endmacro %}


{% macro _layout_changes_in_words(changes) %}
    {% set parts = [] %}
    {% for setting, change in changes.items() %}
        {% do parts.append(setting ~ ' was ' ~ tojson(change.was) ~ ' and is now ' ~ tojson(change.now)) %}
    {% endfor %}
    {{ return(parts | join('; ')) }}
{% endmacro %}


{% macro _require_same_layout(stream, stored_layout) %}
    {% set changes = stored_layout != stream.layout and tidemark._layout_changes(stored_layout, stream.layout) %}
    {% do tidemark._refuse_layout(stream, changes) if changes %}
{% endmacro %}


{% macro _refuse_layout(stream, changes) %}
    {% set ways_on = 'If a column only has a new name, say so in renamed_columns. Otherwise keep the history with '
        ~ '`tidemark migrate ' ~ stream.name ~ '`, change it back,' %}
    {% do tidemark._fail(stream.subject, tidemark._layout_changes_in_words(changes)
        ~ ', so what is stored would be misread. ' ~ ('Change it back,' if 'mode' in changes else ways_on)
        ~ ' or start over with `tidemark reset ' ~ stream.name ~ '`.',
        needs='reset' if 'mode' in changes else 'migrate') %}
{% endmacro %}


{% macro _refuse_rebuild(stream, cause) %}
    {% set rebuild = 'a full refresh' if should_full_refresh() else 'a corrected load needs a full refresh, which' %}
    {% do tidemark._fail(stream.subject, rebuild ~ ' would lose data: ' ~ cause ~ '. '
        ~ 'To bring back quarantined rows, `tidemark replay ' ~ stream.name ~ '` is enough. '
        ~ 'Otherwise load an extract with `tidemark resync ' ~ stream.name ~ '`, '
        ~ 'or start over with `tidemark reset ' ~ stream.name ~ '`. Nothing was changed.', needs='reset') %}
{% endmacro %}
