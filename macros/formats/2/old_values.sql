{#
    When a column is converted, its old values are kept beside it. Those in _tidemark_was_checked_N_NAME are known to
    have survived. Those in _tidemark_was_N_NAME are from a release that emptied or rounded what did not fit.
#}
{% macro _checked_name(number_and_name) %}
    {{ return(tidemark._quote('_tidemark_was_checked_' ~ number_and_name)) }}
{% endmacro %}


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


{# Warns of lost values until they are restored. A stream that has lost none is not searched again. #}
{% macro _check_old_values(stream) %}
    {% set stored, unchecked, damaged = tidemark._stored(stream), {}, [] %}
    {% for role in ['journal', 'quarantine'] %}
        {% do unchecked.update({role: tidemark._unchecked_columns(stored[role])}) %}
        {% for kept in unchecked[role] %}
            {% set count = tidemark._count_damaged(stream[role], kept) %}
            {% do damaged.append(tidemark._count(count, 'value') ~ ' of ' ~ kept.of.name ~ ' in its ' ~ role)
                if count %}
        {% endfor %}
    {% endfor %}
    {% if damaged %}
        {% do tidemark._warn(stream.subject, 'a change of type under an earlier release emptied or rounded '
            ~ damaged | join(' and ') ~ '. Get them back with `dbt run-operation tidemark.restore_values --args '
            ~ "'{stream: " ~ stream.name ~ "}'`.") %}
    {% endif %}
    {% for role, columns in unchecked.items() if not damaged %}
        {% do tidemark._mark_checked(stream[role], columns) %}
    {% endfor %}
{% endmacro %}
