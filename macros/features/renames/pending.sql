{# What `renamed_from` and `renamed_columns` still ask for. This only reads: renaming.sql carries it out. #}

{# The stream under its former name, if its ledger is still there. Otherwise none. #}
{% macro _former_stream(stream) %}
    {% for former in tidemark._under_former_names(stream) if tidemark._columns_of(former.ledger) %}
        {{ return(former if tidemark._is_to_move(stream, former) else none) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _under_former_names(stream) %}
    {% set name, own, streams = stream.settings.renamed_from, stream.relation, [] %}
    {# A project may give every model's table a prefix. #}
    {% set identifiers = [name | replace('.v', '_v'), own.identifier | replace(stream.node.name, name)]
        if name else [] %}
    {% for identifier in identifiers | unique if identifier | lower != own.identifier | lower %}
        {% do streams.append(tidemark._stream(stream.node, own.incorporate(path={'identifier': identifier}))) %}
    {% endfor %}
    {{ return(streams) }}
{% endmacro %}


{# Another stream may have taken the old name since. Where two could each be the right one, a person must say which. #}
{% macro _is_to_move(stream, former) %}
    {% set is_built = tidemark._columns_of(stream.ledger) %}
    {% set cause = "renamed_from is '" ~ stream.settings.renamed_from ~ "', but " %}
    {% if former.table.identifier | lower in tidemark._stream_names_beside(former.table) %}
        {% do tidemark._fail(stream.subject, cause ~ former.table ~ ' is the table of a model that still exists. '
            ~ 'Remove that model until this one has run, or remove the setting.') if not is_built %}
    {% elif is_built and not tidemark._ledger_rows(stream, "outcome = 'renamed' and reason = 'model'") %}
        {% do tidemark._fail(stream.subject, cause ~ 'it has been built under both names. To go on from the old one, '
            ~ 'set the new one aside with `tidemark reset ' ~ stream.name ~ '`, and run again. '
            ~ 'To keep the new one, remove the setting.', needs='reset') %}
    {% endif %}
    {{ return(not is_built) }}
{% endmacro %}


{# The names, in lower case, of the streams' tables in the schema of `relation`. #}
{% macro _stream_names_beside(relation) %}
    {% set names, place = [], ((relation.database or '') ~ '.' ~ relation.schema) | lower %}
    {% for node in tidemark._stream_nodes() if ((node.database or '') ~ '.' ~ node.schema) | lower == place %}
        {% do names.append(node.alias | lower) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# For each of a table's `columns` that is still to be renamed, its new name by its old. #}
{% macro _column_renames(stream, columns) %}
    {% set renames = {} %}
    {% for old, new in (stream.settings.renamed_columns or {}).items() %}
        {% set column = tidemark._find_column(columns, old) %}
        {% do renames.update({column.name: new}) if column and not tidemark._find_column(columns, new) %}
    {% endfor %}
    {{ return(renames) }}
{% endmacro %}


{# The same for the stream, checked against the columns that its query has `returned`, and spelled as those are. #}
{% macro _checked_renames(stream, stored, returned) %}
    {% set pending, renames, problems = tidemark._column_renames(stream, stored.journal), {}, [] %}
    {% for old, new in pending.items() %}
        {% for column in tidemark._named_columns('renamed_columns', [new], returned, problems) %}
            {% do problems.append("renamed_columns gives two stored columns the name '" ~ new ~ "'. Keep one.")
                if column.name in renames.values() %}
            {% do renames.update({old: column.name}) %}
        {% endfor %}
    {% endfor %}

    {% set gone = tidemark._column_changes(tidemark._stored_columns(stored), returned).removed
        | map(attribute='name') | reject('in', pending) | list %}
    {% for old, new in stream.settings.renamed_columns.items() if gone and new not in pending.values() %}
        {% set was, now = tidemark._find_column(stored.journal, old), tidemark._find_column(stored.journal, new) %}
        {% if not was and not now %}
            {% do problems.append("renamed_columns has '" ~ old ~ "', which is not stored. Its query no longer returns "
                ~ gone | join(', ') ~ '.') %}
        {% elif was and was.name in gone and not tidemark._was_renamed(stream, was.name) %}
            {% do problems.append("renamed_columns has '" ~ old ~ "', but '" ~ new ~ "' is stored beside it already. "
                ~ 'Give the column a name that it has never had, or remove that entry and run with --full-refresh.') %}
        {% endif %}
    {% endfor %}
    {% do tidemark._fail_on(stream.subject, problems) %}
    {{ return(renames) }}
{% endmacro %}


{% macro _was_renamed(stream, name) %}
    {% set rows = tidemark._ledger_rows(stream, "outcome = 'renamed' and reason = 'columns'") %}
    {{ return(', ' ~ name ~ ' to ' in ', ' ~ rows | map(attribute='explanation') | join(', ')) }}
{% endmacro %}


{# The stream with the version that ranked its journal when the ledger got `row`. #}
{% macro _as_ranked_at(stream, row) %}
    {% set layout = tidemark._renamed_layout(row['_layout'] or stream.layout, stream.settings.renamed_columns or {}) %}
    {% if 'version' not in tidemark._layout_changes(layout, stream.layout) %}
        {{ return(stream) }}
    {% endif %}
    {# A name that is not found is of a column that was renamed, and is the version still. #}
    {% set missing = [] %}
    {% set version = tidemark._named_columns(
        'version', fromjson(layout).version, tidemark._columns_of(stream.journal), missing
    ) %}
    {{ return(stream if missing else dict(
        stream,
        version=version,
        identity=stream.key + version | reject('in', stream.key) | list,
        order=version + stream.order[-1:]
    )) }}
{% endmacro %}


{# A stored layout as it reads once the columns have been renamed. #}
{% macro _renamed_layout(layout, renames) %}
    {% set lowered = dict(zip(renames | map('lower'), renames.values() | map('lower'))) %}
    {% set was, now = fromjson(layout), {} %}
    {% for setting in ['mode', 'unique_key', 'cursor', 'version', 'partition'] if setting in was %}
        {% set names = [] %}
        {% for name in was[setting] if setting != 'mode' %}
            {% do names.append(lowered.get(name, name)) %}
        {% endfor %}
        {% do now.update({setting: {'mode': was.mode, 'unique_key': names | sort}.get(setting, names)}) %}
    {% endfor %}
    {{ return(tidemark._json(now)) }}
{% endmacro %}


{% macro _awaits_renaming(stream, stored) %}
    {% set awaits = tidemark._column_renames(stream, stored.journal) if stored.ledger
        else stream.settings.renamed_from and tidemark._former_stream(stream) %}
    {{ return('what is stored has yet to be renamed' if awaits else none) }}
{% endmacro %}
