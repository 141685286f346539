{#
    The position of a partitioned stream is a JSON object: by each partition's name, where that one stands. A name is
    spelled as a position is. SQL takes the object as one literal, so a statement costs the same for 1,000 as for one.
    A `partition` here is a list of expressions, one for each of its columns.
#}

{% macro _most_partitions() %}
    {{ return(1000) }}
{% endmacro %}


{% macro _partition_name(stream, partition=none) %}
    {% set columns = [] %}
    {% for column, sql in zip(stream.partition, partition or stream.partition | map(attribute='sql')) %}
        {% do columns.append(dict(column, sql='cast(' ~ sql ~ ' as ' ~ column.type ~ ')')) %}
    {% endfor %}
    {{ return(tidemark._sql('uncollated', '(' ~ tidemark._position_text(columns) ~ ')')) }}
{% endmacro %}


{# The values that `position` has for the partition of the row `alias`, one for each column of the cursor. #}
{% macro _values_in_partition(stream, position, alias) %}
    {{ return(tidemark._in_partition(stream, position, tidemark._expressions(stream.partition, alias))) }}
{% endmacro %}


{# The same for expressions. They are NULL if the position lacks that partition. #}
{% macro _in_partition(stream, position, partition) %}
    {{ return(tidemark._position_parts(
        stream.cursor, tidemark._json_member(position, tidemark._partition_name(stream, partition))
    )) }}
{% endmacro %}


{% macro _cursor_in_partition_is(stream, operator, position, alias, otherwise) %}
    {{ return(tidemark._is_in_partition(
        stream, tidemark._expressions(stream.cursor, alias), operator, position,
        tidemark._expressions(stream.partition, alias), otherwise
    )) }}
{% endmacro %}


{% macro _partitions_against_end(stream, window, end, operator, place) %}
    {% set partition, cursor = place[:stream.partition | length], place[stream.partition | length:] %}
    {% set looks_back, conditions = end == 'after' and window.overlap, [] %}
    {% do conditions.append(tidemark._may_reach(
        stream, cursor, window[end], partition, looks_back,
        takes_new=window.to is none or tidemark._has_others(window.to, window[end])
    )) if end != 'to' %}
    {{ return(
        conditions + [tidemark._is_in_partition(stream, cursor, operator, window[end], partition, none, looks_back)]
    ) }}
{% endmacro %}


{# _cursor_is, for the expressions `cursor`. With `looks_back`, the position is lowered by the lookback. #}
{% macro _is_in_partition(stream, cursor, operator, position, partition, otherwise=none, looks_back=false) %}
    {% set values = tidemark._in_partition(stream, position, partition) %}
    {% set compared = cursor[0] ~ ' >= ' ~ tidemark._looked_back(stream, values[0]) if looks_back
        else tidemark._compare(cursor, operator, values) %}
    {{ return('coalesce(' ~ compared ~ ', case when ' ~ (partition + cursor) | join(' is not null and ')
        ~ ' is not null then ' ~ tojson('>' in operator if otherwise is none else otherwise) ~ ' end)') }}
{% endmacro %}


{#
    A condition that every row at or above `position` meets, and by which an engine can skip most of the others: it
    has only constants. Of many partitions it takes the lowest. Those that the position lacks pass if it `takes_new`.
#}
{% macro _may_reach(stream, cursor, position, partition, looks_back, takes_new) %}
    {% set positions, leading, column = fromjson(position), stream.cursor[0], stream.partition[0] %}
    {% set starts = positions.values() | list if stream.cursor | length == 1
        else positions.values() | map('first') | list %}
    {# They go into the SQL unquoted, so nothing but numbers or times may. #}
    {% set plain = '\\d{4}-[\\dT:.Z-]+' if leading.is_time else '-?\\d+' if leading.kind == 'integer' else none %}
    {% if not (plain and modules.re.search('^(?:' ~ plain ~ ',)+$', starts | join(',') ~ ',')) %}
        {{ return('true') }}
    {% endif %}

    {% set start = tidemark._from_text("'@'", leading.type) %}
    {% set reaches = cursor[0] ~ ' >= ', tidemark._looked_back(stream, start) if looks_back else start %}
    {% set is_simple = partition | length == 1 and column.kind in ('integer', 'text') %}
    {% set value = 'cast(' ~ partition[0] ~ ' as ' ~ column.type ~ ')' %}
    {% set value = tidemark._sql('uncollated', value) if column.kind == 'text' else value %}
    {% set is_numbered = is_simple and column.kind == 'integer' %}
    {% set names, cases = positions | map('int') | list if is_numbered else [], [] %}

    {% if is_simple and starts | length <= 32 %}
        {% for name in positions %}
            {% do names.append(tidemark._literal(name)) if not is_numbered %}
            {% do cases.append('(' ~ value ~ ' = ' ~ names[loop.index0] ~ ' and ' ~ reaches[0]
                ~ reaches[1] | replace('@', starts[loop.index0]) ~ ')') %}
        {% endfor %}
    {% else %}
        {% do cases.append(reaches[0] ~ reaches[1] | replace('@', starts | min)) %}
    {% endif %}

    {% if takes_new and is_numbered and names | max - names | min < names | length %}
        {% do cases.append(value ~ ' < ' ~ names | min ~ ' or ' ~ value ~ ' > ' ~ names | max) %}
    {% elif takes_new and names %}
        {% do cases.append(value ~ ' not in (' ~ names | join(', ') ~ ')') %}
    {% elif takes_new %}
        {{ return('true') }}
    {% endif %}
    {{ return('(' ~ cases | join(' or ') ~ ')') }}
{% endmacro %}


{% macro _partition_rows(stream, position) -%}
    {%- set values = tidemark._position_parts(stream.partition, '_tidemark_name')
        + tidemark._position_parts(stream.cursor, '_tidemark_member') -%}
    select {{ zip(values, stream.place | map(attribute='sql')) | map('join', ' as ') | join(', ') }}
    from ({{ tidemark._json_members(position) }}) as partitions
{%- endmacro %}


{# The names of the partitions in which `one` is behind `other`, or has not begun. #}
{% macro _partitions_behind(stream, one, other) %}
    {% set query %}
        select _tidemark_name, 'true' as _tidemark_member
        from ({{ tidemark._json_members(other) }}) as ahead
        where coalesce({{ tidemark._compare(
            tidemark._position_parts(stream.cursor, tidemark._json_member(one, 'ahead._tidemark_name')),
            '<',
            tidemark._position_parts(stream.cursor, 'ahead._tidemark_member')
        ) }}, true)
    {% endset %}
    {{ return(fromjson(
        tidemark._value(tidemark._json_of_members(query), 'Compare two positions.') or '{}'
    ) | list if one != other else []) }}
{% endmacro %}


{% macro _lower_in_each_partition(stream, one, other) %}
    {% set behind = tidemark._partitions_behind(stream, one, other) %}
    {{ return(tidemark._moved(stream, tidemark._among(other, behind, false), tidemark._among(one, behind))) }}
{% endmacro %}


{% macro _moved_in_partitions(base, to) %}
    {% set positions = fromjson(base or '{}') %}
    {% do positions.update(fromjson(to)) %}
    {{ return(tidemark._json(positions, sort_keys=true)) }}
{% endmacro %}


{% macro _falls_in_partitions(stream) -%}
    select was.batch, was.outcome
    from ({{ tidemark._sql('json_members', 'previous_checkpoint', 'moves', 'batch, outcome, ') }}) as was
    left join ({{ tidemark._sql('json_members', 'cursor_to', 'moves', 'batch, ') }}) as later
        on was.batch = later.batch and was._tidemark_name = later._tidemark_name
    where coalesce({{ tidemark._compare(
        tidemark._position_parts(stream.cursor, 'later._tidemark_member'), '<',
        tidemark._position_parts(stream.cursor, 'was._tidemark_member')
    ) }}, true)
{%- endmacro %}


{# The position in only the partitions with these `names`, or in only the others; none if that leaves none. #}
{% macro _among(position, names, are_kept=true) %}
    {% set named, kept = dict(zip(names, names)), [] %}
    {% for pair in fromjson(position or '{}').items() if (pair[0] in named) == are_kept %}
        {% do kept.append(pair) %}
    {% endfor %}
    {{ return(tidemark._json(dict(kept), sort_keys=true) if kept else none) }}
{% endmacro %}


{# Whether `one` has a partition that `other` lacks. #}
{% macro _has_others(one, other) %}
    {% set both = fromjson(other) %}
    {% set known = both | length %}
    {% do both.update(fromjson(one)) %}
    {{ return(both | length > known) }}
{% endmacro %}


{# _pick_position, in each partition that has such a row. It stops at one partition more than a stream may have. #}
{% macro _pick_in_partitions(stream, rows, direction, skip) -%}
    {%- set column = stream.cursor[0] -%}
    {%- set partition = tidemark._comparable(stream.partition) | join(', ') -%}
    {%- set placed = '(' ~ rows ~ ') as candidates where ' ~ tidemark._none_null(stream.place) -%}
    {%- set picked -%}
        select
            {{ tidemark._partition_name(stream) }} as _tidemark_name,
            {{ tidemark._position_json(stream.cursor) }} as _tidemark_member
        from (
            {%- if not skip and stream.cursor | length == 1 and column.kind not in ('other', 'boolean') %}
            select
                {%- for expression in tidemark._comparable(stream.partition) %}
                {{ expression }} as {{ stream.partition[loop.index0].sql }},
                {%- endfor %}
                {{ 'max' if direction == 'desc' else 'min' }}({{ column.sql }}) as {{ column.sql }}
            from {{ placed }}
            group by {{ partition }}
            {%- else %}
            select * from (
                select
                    {{ tidemark._list(stream.place) }},
                    row_number() over (
                        partition by {{ partition }}
                        order by {{ tidemark._list(stream.cursor, suffix=' ' ~ direction) }}
                    ) as _tidemark_rank
                from {{ placed }}
            ) as ranked
            where _tidemark_rank = {{ skip + 1 }}
            {%- endif %}
            limit {{ tidemark._most_partitions() + 1 }}
        ) as picked
    {%- endset -%}
    {{ tidemark._json_of_members(picked) }}
{%- endmacro %}


{# The first few of these partitions, for a message. #}
{% macro _named_partitions(names) %}
    {% set others = names | length - 3 %}
    {{ return(('partitions ' if names | length > 1 else 'partition ') ~ tidemark._shown(names[:3] | join(', '))
        ~ (' and ' ~ tidemark._count(others) ~ ' more' if others > 0 else '')) }}
{% endmacro %}
