{# Small pieces of SQL over columns, the dicts that _column makes. #}

{% macro _expressions(columns, alias=none) %}
    {% set expressions = [] %}
    {% for column in columns %}
        {% do expressions.append((alias ~ '.' if alias else '') ~ column.sql) %}
    {% endfor %}
    {{ return(expressions) }}
{% endmacro %}


{% macro _list(columns, alias=none, suffix='') %}
    {{ return(tidemark._expressions(columns, alias) | join(suffix ~ ', ') ~ (suffix if columns else '')) }}
{% endmacro %}


{# Plain equality, for keys and versions: it joins by hash or index, and stored ones are never NULL. #}
{% macro _match(columns, left, right) %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% do conditions.append(left ~ '.' ~ column.sql ~ ' = ' ~ right ~ '.' ~ column.sql) %}
    {% endfor %}
    {{ return(conditions | join(' and ') or 'true') }}
{% endmacro %}


{# The same where NULL is a value, as it is in a scope, and in a quarantined row's key. #}
{% macro _match_with_nulls(columns, left, right) %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% do conditions.append(tidemark._sql('null_safe_equal', left ~ '.' ~ column.sql, right ~ '.' ~ column.sql)) %}
    {% endfor %}
    {{ return(conditions | join(' and ') or 'true') }}
{% endmacro %}


{# The columns as expressions to compare and sort by, which tell apart whatever a reader can. #}
{% macro _comparable(columns, alias=none) %}
    {% set expressions = [] %}
    {% for column in columns %}
        {% do expressions.extend([(alias ~ '.' if alias else '') ~ column.sql]
            if column.equality == 'exact' else tidemark._telling_forms(column, alias)) %}
    {% endfor %}
    {{ return(expressions) }}
{% endmacro %}


{# A few sort keys by which rows are level only if they are the same in `columns`, however many those are. #}
{% macro _sort_keys(columns) %}
    {% set keys = [] %}
    {% for expressions in tidemark._comparable(columns) | batch(1000) %}
        {% do keys.append(tidemark._sql('sort_key', expressions | join(', '))) %}
    {% endfor %}
    {{ return(keys | join(', ')) }}
{% endmacro %}


{#
    A subquery that is worked out by itself. PostgreSQL cannot pass two rows of a wide stream from one step of a plan to
    the next. So they are compared straight after their join, and apart from any other join, sort or aggregate.
#}
{% macro _apart(query) %}
    {{ return('(' ~ query ~ '\n' ~ tidemark._sql('evaluated_once') ~ ')') }}
{% endmacro %}


{# Those of a key's columns in which _match takes values for equal that a reader can tell apart. #}
{% macro _loosely_matched(key) %}
    {{ return(key | rejectattr('equality', 'in', ['exact', 'collated']) | list) }}
{% endmacro %}


{# NULL-safe equality, column by column. #}
{% macro _same(columns, left, right) %}
    {% set conditions = [] %}
    {% for one, other in zip(tidemark._comparable(columns, left), tidemark._comparable(columns, right)) %}
        {% do conditions.append(one ~ ' is not distinct from ' ~ other) %}
    {% endfor %}
    {{ return('(' ~ (conditions | join(' and ') or 'true') ~ ')') }}
{% endmacro %}


{# Orders two lists of expressions. Spelled out, because a row comparison does not prune files or row groups. #}
{% macro _compare(left, operator, right) %}
    {% if left | length == 1 %}
        {{ return(left[0] ~ ' ' ~ operator ~ ' ' ~ right[0]) }}
    {% endif %}
    {% set leading = left[0] ~ ' ' ~ operator[0] %}
    {% set rest = tidemark._compare(left[1:], operator, right[1:]) %}
    {{ return('(' ~ leading ~ '= ' ~ right[0] ~ ' and (' ~ leading ~ ' ' ~ right[0] ~ ' or ' ~ rest ~ '))') }}
{% endmacro %}


{% macro _none_null(columns, alias=none) %}
    {{ return('(' ~ tidemark._expressions(columns, alias) | join(' is not null and ') ~ ' is not null)') }}
{% endmacro %}


{#
    Joins texts that are never NULL.
    In groups, since engines limit both the arguments of a call and the depth of a chain.
#}
{% macro _concatenated(texts) %}
    {{ return("concat('', " ~ (texts or ["''"]) | batch(50) | map('join', ', ') | join(") || concat('', ") ~ ')') }}
{% endmacro %}


{# A condition: the relation `keys` has the `key` of `alias`. #}
{% macro _is_among(key, keys, alias) -%}
    exists (select 1 from {{ keys }} as wanted where {{ tidemark._match(key, 'wanted', alias) }})
{%- endmacro %}


{# Of each group of `rows` with the same `partition` columns, the highest by `order`. #}
{% macro _highest(rows, partition, order, select_list) -%}
    select {{ select_list }}
    from (
        select
            candidate.*,
            row_number() over (
                partition by {{ tidemark._list(partition) }} order by {{ tidemark._list(order, suffix=' desc') }}
            ) as _tidemark_rank
        from ({{ rows }}) as candidate
    ) as ranked
    where _tidemark_rank = 1
{%- endmacro %}


{# One of each group of `rows` that share a `key` and are the _same in `columns`: the first by the SQL `preferred`. #}
{% macro _each_once(rows, key, columns, preferred=none) -%}
    {%- set alike = 'partition by ' ~ tidemark._list(key) ~ ' order by ' ~ tidemark._sort_keys(columns) -%}
    select *
    from (
        select
            candidate.*,
            rank() over ({{ alike }}) = row_number() over ({{ alike }}{{ ', ' ~ preferred if preferred }})
                as _tidemark_is_first
        from ({{ rows }}) as candidate
    ) as ranked
    where _tidemark_is_first
{%- endmacro %}


{# For a loop over many columns, in which _find_column alone would take quadratic time. #}
{% macro _by_name(columns) %}
    {{ return(dict(zip(columns | map(attribute='name'), columns))) }}
{% endmacro %}


{# By exact name, else whatever the case and quotes, as SQL would find it. #}
{% macro _find_column(columns, name) %}
    {% for column in columns if column.name == name %}
        {{ return(column) }}
    {% endfor %}
    {% for column in columns if column.name | lower == name.strip(tidemark._engine().quote) | lower %}
        {{ return(column) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
