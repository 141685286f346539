{# What the stream's tables have beside the model's columns. #}
{% macro _added_columns(role) %}
    {{ return(dict({'_tidemark_deleted': 'boolean', '_tidemark_batch': 'integer'}, **{
        'table': {},
        'tombstones': {},
        'journal': {'_tidemark_verdict': 'text', '_tidemark_valid_from': 'timestamp', '_tidemark_withdraws': 'integer'},
        'quarantine': {'_tidemark_reason': 'text', '_tidemark_problem': 'text'},
    }[role])) }}
{% endmacro %}


{% macro _stored_names(stream, role) %}
    {{ return(tidemark._expressions(stream.columns) + tidemark._added_columns(role) | list) }}
{% endmacro %}


{# Names that Tidemark adds to the model's columns in what it stores. #}
{% macro _bookkeeping_names() %}
    {{ return([
        '_tidemark_deleted', '_tidemark_batch', '_tidemark_verdict', '_tidemark_reason', '_tidemark_problem',
        '_tidemark_valid_from', '_tidemark_valid_to', '_tidemark_withdraws',
    ]) }}
{% endmacro %}


{# The `columns` that a setting names. A name that is not among them is added to `problems`. #}
{% macro _named_columns(setting, names, columns, problems) %}
    {% set found = [] %}
    {% for name in ([names] if names is string else names or []) %}
        {% set column = tidemark._find_column(columns, name) %}
        {% if column and column not in found %}
            {% do found.append(column) %}
        {% elif not column %}
            {% set all_names = columns | map(attribute='name') | list %}
            {% do problems.append(setting ~ (' is' if names is string else ' has') ~ " '" ~ name
                ~ "', which its query does not return." ~ tidemark._suggestion(name, all_names)
                ~ ' Columns: ' ~ all_names | join(', ') ~ '.') %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _problems_of_roles(stream, columns, roles) %}
    {% set has_versions, problems = tidemark._mode_rules(stream.mode).has_versions, [] %}
    {% for column in columns if column.name | lower in tidemark._bookkeeping_names() %}
        {% do problems.append('its query returns ' ~ column.name ~ ', a name that Tidemark adds itself. '
            ~ 'Leave it out, or give it another name.') %}
    {% endfor %}
    {% for column in roles.deleted if column.kind != 'boolean' %}
        {% do problems.append("deleted is '" ~ column.name ~ "', of type " ~ column.type
            ~ ". Select a boolean, such as op = 'D'.") %}
    {% endfor %}
    {% for setting in ['valid_from', 'published_at'] %}
        {% for column in roles[setting] if not column.is_time %}
            {% do problems.append(setting ~ " is '" ~ column.name ~ "', of type " ~ column.type
                ~ '. Cast it to a date or timestamp.') %}
        {% endfor %}
    {% endfor %}
    {% for setting in ['unique_key', 'cursor', 'version', 'scope'] %}
        {% for column in roles[setting] if column.lacks_equality %}
            {% do problems.append(setting ~ " has '" ~ column.name ~ "', whose type " ~ column.type
                ~ ' has no order. Cast it to text.') %}
        {% endfor %}
    {% endfor %}
    {% for column in roles.ignore_changes if column in roles.unique_key + roles.version + roles.deleted %}
        {% do problems.append("ignore_changes has '" ~ column.name
            ~ "', which is the key, version or deleted flag. Take it out.") %}
    {% endfor %}
    {% for column in roles.cursor if not has_versions and column in roles.unique_key %}
        {% do problems.append("unique_key has the cursor '" ~ column.name
            ~ "', so no row would outlive its extract. Take it out.") %}
    {% endfor %}
    {% for column in roles.scope if column in roles.cursor + roles.published_at + roles.ignore_changes
        or (column.name.startswith('_tidemark_') and column not in roles.unique_key) %}
        {% do problems.append("scope has '" ~ column.name ~ "', whose changes are not stored, so a row could not move "
            ~ 'between scopes. Select its value under another name too, and give that.') %}
    {% endfor %}
    {{ return(problems + tidemark._problems_of_cursor(stream.settings, roles.cursor, has_versions)) }}
{% endmacro %}


{% macro _problems_of_cursor(settings, cursor, has_versions) %}
    {% if not cursor %}
        {{ return([]) }}
    {% endif %}
    {% set leading, lookback, problems = cursor[0], settings.lookback, [] %}
    {% set described = "the cursor '" ~ leading.name ~ "' is of type " ~ leading.type %}

    {% if leading.is_time and lookback is none and has_versions and not settings.audit %}
        {% do problems.append('audit is false and lookback is not set, but ' ~ described ~ '. '
            ~ 'Times tie, and a slow transaction commits rows below times already read. Turn the audit on, '
            ~ "or give lookback your longest transaction, such as '15 minutes', or 0 if neither is a risk.") %}
    {% elif lookback and leading.is_time and lookback is not string %}
        {% do problems.append('lookback is ' ~ lookback ~ ', but ' ~ described
            ~ ". Give a unit, such as '" ~ lookback ~ " minutes'.") %}
    {% elif lookback and leading.kind in ('integer', 'number') and lookback is string %}
        {% do problems.append("lookback is '" ~ lookback ~ "', but " ~ described ~ '. Give a number of positions.') %}
    {% elif lookback and not leading.is_time and leading.kind not in ('integer', 'number') %}
        {% do problems.append('lookback is ' ~ tojson(lookback) ~ ', but ' ~ described
            ~ ', which has no distance. Give 0, or remove it.') %}
    {% endif %}

    {% if settings.contiguous and not tidemark._is_one_integer(cursor) %}
        {% do problems.append('contiguous is true, but the cursor is not one integer column. Remove it.') %}
    {% endif %}
    {{ return(problems) }}
{% endmacro %}


{% macro _is_one_integer(columns) %}
    {{ return(columns | length == 1 and columns[0].kind == 'integer') }}
{% endmacro %}


{# The columns in which a query says why a row is invalid. They are read, and not stored. #}
{% macro _problem_columns(columns) %}
    {% set found = [] %}
    {% for column in columns if modules.re.search('^_tidemark_invalid($|_)', column.name) %}
        {% do found.append(column) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
