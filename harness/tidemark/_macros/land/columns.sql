{# How a spool's columns differ from the table's: those `added`, those `missing`, and any `problems`. #}
{% macro _land_column_changes(landing, tenant, spool, allow_missing) %}
    {% set stored = {} %}
    {% for column in landing.columns %}
        {% do stored.update({column.name | lower: column}) %}
    {% endfor %}
    {# An empty JSON copy names no columns, so it says nothing about them. #}
    {% set is_comparable = "column_names <> '[]' and " ~ tidemark._land_is_of(tenant) %}
    {% set previous = tidemark._land_latest(landing, is_comparable) if landing.exists else none %}
    {% set before = fromjson(previous.column_names) if previous else [] %}
    {% set missing = before | reject('in', spool.types) | list if spool.types else [] %}
    {% set added = spool.types | reject('in', stored) | list %}

    {% set problems = [] %}
    {% set lost = missing | reject('in', allow_missing) | list %}
    {% if lost and spool.has_fixed_columns %}
        {% do problems.append(tidemark._land_loss(landing, previous, lost, spool.types | reject('in', before)
            | list)) %}
    {% endif %}
    {% for name in added | select('in', tidemark._command_engine().reserved_columns) %}
        {% do problems.append('the warehouse keeps the column name ' ~ name ~ ' for itself. Add --rename '
            ~ name ~ '=NEW_NAME.') %}
    {% endfor %}
    {% for name, type in spool.types.items() if name in stored and not tidemark._land_fits(type, stored[name]) %}
        {% do problems.append('its column ' ~ name ~ ' is ' ~ type ~ ', but in ' ~ landing.name ~ ' that is '
            ~ stored[name].type | lower ~ '. Land it as a new column with --rename ' ~ name
            ~ '=NEW_NAME --allow-missing '
            ~ name ~ ', or alter the column to text.') %}
    {% endfor %}
    {{ return({'added': added, 'missing': missing, 'problems': problems, 'stored': stored}) }}
{% endmacro %}


{% macro _land_loss(landing, previous, lost, newcomers) %}
    {% set is_one = lost | length == 1 %}
    {% set rename = newcomers[0] ~ '=' ~ lost[0] if is_one and newcomers | length == 1 else 'IN_FILE=IN_TABLE' %}
    {{ return(
        'it lacks the ' ~ ('column ' if is_one else 'columns ') ~ lost | join(', ') ~ ', which load '
        ~ previous.load_number ~ ' of ' ~ landing.name ~ ' had. '
        ~ ('It adds ' ~ newcomers | join(', ') ~ '. For a renamed column, add --rename ' ~ rename ~ '. '
        if newcomers else '')
        ~ 'To land it with NULL there, add --allow-missing ' ~ lost | join(',') ~ '.'
    ) }}
{% endmacro %}
