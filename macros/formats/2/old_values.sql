{# Format 1 emptied or rounded what a new type could not hold, and kept the old values in _tidemark_was_N_NAME. #}

{#
    The unchecked columns among a table's `columns`, oldest first. Each has the column that it is the past `of`, and
    `is_original`: a condition for the rows in which it has the value as that first came.
#}
{% macro _unchecked_columns(columns) %}
    {% set found = [] %}
    {% for kept in columns if modules.re.search('^_tidemark_was_\\d+_', kept.name) %}
        {% set name = kept.name.split('_', 4)[4] %}
        {# The engine may have cut the name short. #}
        {% set column = tidemark._find_column(columns, name)
            or columns | selectattr('name', 'ge', name) | sort(attribute='name', case_sensitive=true) | first %}
        {% set older = tidemark._expressions(found | selectattr('of', 'equalto', column)) %}
        {% do found.append(dict(
            kept, of=column, is_original=(older + [kept.sql]) | join(' is null and ') ~ ' is not null'
        )) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# A condition for the rows whose original value is in the unchecked column `kept`, and no longer in their own. #}
{% macro _is_damaged(kept) %}
    {{ return(kept.is_original ~ ' and not ' ~ tidemark._preserves(kept, kept.of)) }}
{% endmacro %}


{% macro _count_damaged(relation, kept) %}
    {% do tidemark._before_converting(kept, kept.of) %}
    {{ return(tidemark._value(
        'select count(*) from ' ~ relation ~ ' where ' ~ tidemark._is_damaged(kept),
        'Count the values that a change of type has lost.'
    )) }}
{% endmacro %}


{% macro _mark_checked(relation, unchecked) %}
    {% for kept in unchecked %}
        {% do tidemark._alter(
            relation, 'rename column ' ~ kept.sql ~ ' to ' ~ tidemark._checked_name(kept.name.split('_', 3)[3])
        ) %}
    {% endfor %}
{% endmacro %}


{% macro _warn_of_lost_values(stream, stored) %}
    {% set damaged = [] %}
    {% for role in ['journal', 'quarantine'] %}
        {% for kept in tidemark._unchecked_columns(stored[role]) %}
            {% set count = tidemark._count_damaged(stream[role], kept) %}
            {% do damaged.append(tidemark._count(count, 'value') ~ ' of ' ~ kept.of.name ~ ' in its ' ~ role)
                if count %}
        {% endfor %}
    {% endfor %}
    {% do tidemark._warn(stream.subject, 'a change of type under an earlier release emptied or rounded '
        ~ damaged | join(' and ') ~ '. Get them back with `' ~ tidemark._operation('restore_values', stream.name)
        ~ '`.') if damaged %}
{% endmacro %}


{# Values that are yet to be restored are found by their column's name, so they follow a rename. #}
{% macro _rename_unchecked(relation, columns, old, new) %}
    {% for kept in tidemark._unchecked_columns(columns) if kept.of.name == old %}
        {% do tidemark._alter(relation, 'rename column ' ~ kept.sql ~ ' to '
            ~ tidemark._quote(kept.name.split('_')[:4] | join('_') ~ '_' ~ new)) %}
    {% endfor %}
{% endmacro %}
