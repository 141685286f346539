{#
    How a spool's columns differ from the table's: those `added`, those `missing`, those `retyped`, and any `problems`.
    `load` is the number that it is to have.
#}
{% macro _land_column_changes(landing, tenant, spool, allow_missing, load) %}
    {% set stored = {} %}
    {% for column in landing.columns %}
        {% do stored.update({column.name | lower: column}) %}
    {% endfor %}
    {# An empty JSON extract names no columns, so it says nothing about them. #}
    {% set is_comparable = "column_names <> '[]' and _tidemark_load < " ~ load ~ ' and '
        ~ tidemark._land_is_of(tenant) %}
    {% set previous = tidemark._land_latest(landing, is_comparable) if landing.exists else none %}
    {% set before = fromjson(previous.column_names) if previous else [] %}
    {% set missing = before | reject('in', spool.types) | list if spool.types else [] %}
    {% set added = spool.types | reject('in', stored) | list %}

    {% set problems, retyped = [], [] %}
    {% set lost = missing | reject('in', allow_missing) | list %}
    {% if lost and spool.has_fixed_columns %}
        {% do problems.append(tidemark._land_loss(landing, previous, lost, spool.types | reject('in', before)
            | list)) %}
    {% endif %}
    {% for name in added | select('in', tidemark._command_engine().reserved_columns) %}
        {% do problems.append('the warehouse keeps the column name ' ~ name ~ ' for itself. Add --rename '
            ~ name ~ '=NEW_NAME.') %}
    {% endfor %}
    {# A column of nothing but NULLs has no type to speak of, in the file or in the table. #}
    {% for name, type in spool.types.items()
        if name in stored and name not in spool.empty_columns and not tidemark._land_fits(type, stored[name]) %}
        {% if tidemark._row('select 1 as found from ' ~ landing.table ~ ' where ' ~ stored[name].sql
            ~ ' is not null limit 1') %}
            {% do problems.append('its column ' ~ name ~ ' is ' ~ type ~ ', but in ' ~ landing.name ~ ' that is '
                ~ stored[name].type | lower ~ '. Land it as a new column with --rename ' ~ name
                ~ '=NEW_NAME --allow-missing ' ~ name ~ ', or alter the column to text.') %}
        {% else %}
            {% do retyped.append(name) %}
            {% do stored.pop(name) %}
        {% endif %}
    {% endfor %}
    {{ return({'added': added, 'missing': missing, 'retyped': retyped, 'problems': problems, 'stored': stored}) }}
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


{# By quoted column, what to select from a part for it. #}
{% macro _land_values(part, types, stored) %}
    {% set values = {'_tidemark_line': 'line'} %}
    {% for name in part.columns %}
        {% set value, type = 'value_' ~ loop.index, types.get(name, 'text') %}
        {% if type != 'text' and name in stored and stored[name].kind == 'text' %}
            {% set value = tidemark._as_text(tidemark._column(value, type)) %}
        {% endif %}
        {% do values.update({tidemark._quote(name): value}) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}
