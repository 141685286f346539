{#
    What `tidemark init` writes a first model from: the columns of `table`, the `guesses` (each a setting, its value and
    why), and `cautions`. `key`, `cursor` and `mode` are what the user has said already.
#}
{% macro _propose_stream(table, key=none, cursor=none, mode=none) %}
    {% set relation = tidemark._named_relation({'subject': none, 'table': tidemark._receipts_table()}, table) %}
    {% set profile = tidemark._profile(relation) %}
    {% set problems = [] %}
    {% set given_key = tidemark._named_columns('--key', key, profile.columns, problems) %}
    {% set given_cursor = tidemark._named_columns('--cursor', cursor, profile.columns, problems) %}
    {% if cursor and profile.is_landed %}
        {% do problems.append('it was landed from files, so its cursor is the load. Leave out --cursor.') %}
    {% endif %}
    {% do tidemark._fail_on(table, problems) %}

    {% set kafka = tidemark._kafka_columns(profile) %}
    {% set kafka = kafka if kafka and given_cursor in ([], [kafka.offset]) else none %}
    {% set found = {
        'partition': kafka.partition if kafka else [],
        'arrival': kafka.offset if kafka else given_cursor | first if cursor
            else tidemark._ordering_column(profile, ['arrival']),
        'version': tidemark._ordering_column(profile, ['log_position', 'counter', 'changed_at']),
        'extract': given_cursor | first if cursor and mode == 'extracts'
            else tidemark._ordering_column(profile, ['extract']),
        'marker': tidemark._delete_marker(profile),
    } %}
    {% set mode, why_mode = (mode, 'as given') if mode else tidemark._guess_mode(profile, found, given_key) %}
    {% set order = tidemark._order_of_topic(profile, found) if mode == 'changes' and kafka
        else tidemark._order_of_changes(profile, found) if mode == 'changes'
        else tidemark._order_of_copies(profile, found) %}
    {% set key = {'columns': given_key, 'why': 'as given'} if key
        else tidemark._guess_key(profile, order.within, found.marker) %}
    {% if not key %}
        {% do tidemark._fail(table, 'no column, or set of up to three, looks like its key. '
            ~ 'Give it with --key. Columns: ' ~ profile.columns | map(attribute='name') | join(', ') ~ '.') %}
    {% endif %}

    {% set guesses = [tidemark._guess('mode', mode, why_mode), tidemark._guess('unique_key', key.columns, key.why)]
        + order.guesses %}
    {% set flag = tidemark._guess_deleted(profile, found.marker, mode, guesses) %}
    {% do tidemark._guess_ignored(profile, found.marker, guesses) %}
    {{ return({
        'relation': {'database': relation.database, 'schema': relation.schema, 'identifier': relation.identifier},
        'has_manifest': profile.is_landed and mode == 'extracts',
        'rows': profile.row_count,
        'columns': profile.columns,
        'cursor': order.cursor | map(attribute='spelled') | list,
        'partition': order.get('partition', []) | map(attribute='spelled') | list,
        'added': [flag, order.get('step')] | select | list,
        'guesses': guesses,
        'cautions': profile.cautions,
    }) }}
{% endmacro %}


{# `value` is text, or columns. #}
{% macro _guess(setting, value, why) %}
    {% set names = [value] if value is string else value | map(attribute='name') | list %}
    {{ return({'setting': setting, 'value': names if names | length > 1 else names[0], 'why': why}) }}
{% endmacro %}


{# In doubt a file is an extract: taking changes for one ends in a hold, but the other mistake misses deletes. #}
{% macro _guess_mode(profile, found, key) %}
    {% set is_operation = found.marker and found.marker.is_operation %}
    {% set version_role = found.version.role if found.version else none %}
    {% if found.partition %}
        {{ return(('changes', found.arrival.name ~ ' marks a Kafka topic')) }}
    {% elif found.extract and not is_operation %}
        {{ return(('extracts', found.extract.name ~ ' names extracts')) }}
    {% elif found.marker and found.marker.column.name | lower == '_fivetran_deleted' %}
        {{ return(('extracts', 'Fivetran can mark a delete without moving _fivetran_synced, so no cursor is safe')) }}
    {% elif is_operation or found.arrival or version_role == 'log_position' %}
        {% set sign = found.marker.column if is_operation else found.arrival or found.version %}
        {{ return(('changes', sign.name ~ ' marks a log of changes')) }}
    {% elif not profile.is_landed %}
        {{ return(('changes', found.version.name ~ ' says when a row changed') if version_role == 'changed_at'
            else ('extracts', 'no column says which rows are new, so each run compares them all')) }}
    {% endif %}

    {% set load = [tidemark._find_column(profile.columns, '_tidemark_load')] %}
    {% set is_copy = tidemark._distinct_count(profile.sample, key + load) == profile.row_count if key
        else tidemark._guess_key(profile, load, found.marker, is_strict=true) %}
    {{ return(('changes', 'keys repeat in one file') if found.version and not is_copy
        else ('extracts', 'each file looks like an extract')) }}
{% endmacro %}


{# The `cursor`, the `guesses` that go with it, and the columns `within` which a key is unique. #}
{% macro _order_of_copies(profile, found) %}
    {% set copy = tidemark._find_column(profile.columns, '_tidemark_load') if profile.is_landed else found.extract %}
    {% set cursor = [copy] if copy else [] %}
    {% set guesses = [tidemark._guess('cursor', cursor, 'says which extract a row belongs to')] if cursor else [] %}
    {{ return({'cursor': cursor, 'guesses': guesses, 'within': cursor}) }}
{% endmacro %}


{# An offset orders only its own partition, so it is never a part of the version. #}
{% macro _order_of_topic(profile, found) %}
    {% set version = found.version if found.version and found.version.role == 'log_position' else none %}
    {% set guesses = [
        tidemark._guess('partition', found.partition, 'each has its own offsets'),
        tidemark._guess('cursor', [found.arrival], 'rises as rows arrive in a partition'),
    ] + ([tidemark._guess('version', [version], "says which of a key's rows is newer")] if version else []) %}
    {% do profile.cautions.append('No column is a log position, so the last row of a key wins, and a key must keep to '
        ~ 'one partition. If it can move, set version.') if not version %}
    {{ return({
        'cursor': [found.arrival], 'partition': found.partition, 'guesses': guesses,
        'within': [found.version] if found.version else found.partition + [found.arrival],
    }) }}
{% endmacro %}


{% macro _order_of_changes(profile, found) %}
    {% set version, arrival, marker = found.version, found.arrival, found.marker %}
    {% if profile.is_landed %}
        {% set cursor = profile.columns | selectattr('name', 'in', ['_tidemark_load', '_tidemark_line']) | list %}
    {% elif arrival or (version and version.role != 'counter') %}
        {% set cursor = [arrival or version] %}
    {% else %}
        {% do tidemark._fail(profile.relation.identifier, 'no column looks like a cursor, '
            ~ 'which rises as changes arrive. Give it with --cursor, or use --mode extracts.') %}
    {% endif %}

    {% set guesses = [tidemark._guess('cursor', cursor, 'the order in which rows were landed' if profile.is_landed
        else 'rises as rows arrive' if arrival else 'no column says when a row arrived, and this is the nearest')] %}

    {# Times tie, and a loader's delete repeats the version of the row that it deletes. #}
    {% set is_loaders_delete = marker and (marker.is_operation or tidemark._is_loader_column(marker.column)) %}
    {% set may_tie = version and version.role != 'log_position'
        and (is_loaders_delete or version.role == 'changed_at') %}
    {% set tie_break = ([arrival] if arrival else cursor) | rejectattr('name', 'equalto', version.name) | list
        if may_tie else [] %}
    {% set columns = [version] + tie_break if version else [arrival] if arrival else cursor %}

    {# One commit of a Delta table can end a key and write it again, in rows of any order. #}
    {% set step = {'name': 'change_step', 'sql': 'case when ' ~ marker.condition ~ ' then 0 else 1 end'}
        if marker and marker.has_preimages else none %}
    {% set commit = tidemark._find_column(profile.columns, '_commit_version') if step else none %}
    {% set columns = [commit] if commit else columns %}
    {% do guesses.append(tidemark._guess(
        'version', columns + ([step] if step else []),
        "says which of a key's rows is newer" if version or commit else 'the row that arrived last wins'
    )) %}
    {{ return({
        'cursor': cursor, 'guesses': guesses, 'within': columns[:1] if version or arrival else cursor, 'step': step,
    }) }}
{% endmacro %}


{# Adds the guess for `deleted`. Returns the `name` and `sql` of the flag that the model must add, if it must. #}
{% macro _guess_deleted(profile, marker, mode, guesses) %}
    {% if not marker %}
        {% do profile.cautions.append('No column marks deletes, so a row that is deleted at the source will stay.')
            if mode == 'changes' %}
    {% elif marker.is_flag %}
        {% do guesses.append(tidemark._guess('deleted', [marker.column], 'marks deletes')) %}
    {% else %}
        {% set name = 'is_tombstone' if tidemark._find_column(profile.columns, 'is_deleted') else 'is_deleted' %}
        {% do guesses.append(tidemark._guess('deleted', name, 'derived from ' ~ marker.column.name)) %}
        {{ return({'name': name, 'sql': marker.condition}) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro _guess_ignored(profile, marker, guesses) %}
    {% set used, ignored = [], [] %}
    {% for guess in guesses %}
        {% do used.extend(tidemark._one_or_many(guess.value)) %}
    {% endfor %}
    {% for column in profile.columns if column.name not in used
        and (tidemark._is_loader_column(column) or (marker and marker.is_operation and column == marker.column)) %}
        {% do ignored.append(column) %}
    {% endfor %}
    {% if ignored %}
        {% set why = 'says how a row was loaded, not what it holds' %}
        {% do guesses.append(tidemark._guess('ignore_changes', ignored, why)) %}
    {% endif %}
{% endmacro %}


{# Whether the warehouse has a table or view of this name. #}
{% macro _is_name_taken(schema, identifier) %}
    {% set relation = tidemark._relation_of({'database': target.database, 'schema': schema, 'alias': identifier}) %}
    {{ return(tidemark._columns_of(relation) != []) }}
{% endmacro %}
