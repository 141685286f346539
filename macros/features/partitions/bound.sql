{# What bound.sql does, for a stream with partitions. `to` has them all, and is none if nothing waits in any. #}
{% macro _bound_of_partitions(stream, state, is_future, cuts_anywhere, beside) %}
    {% set declared = tidemark._bounds_of_partitions(stream) %}
    {% set place = tidemark._list(stream.place) %}
    {% set reachable %}
        select {{ place }} from waiting
        {%- if declared.complete_to is not none %}
        union all
        select {{ place }} from ({{ tidemark._position_row(stream, declared.complete_to) }}) as complete
        where {{ tidemark._within(stream, tidemark._window(after=state.checkpoint)) }}
        {%- endif %}
    {% endset %}
    {% set query %}
        with waiting as (
            select {{ place }}
            from ({{ tidemark._read(stream, tidemark._window(after=state.checkpoint, or_null=true)) }}) as source_row
            {%- if declared.complete_to is not none %}
            where coalesce({{ tidemark._cursor_is(stream, '<=', declared.complete_to, otherwise=true) }}, true)
            {%- endif %}
        ),

        unreached as (
            select
                count(case when not {{ tidemark._none_null(stream.partition) }} then 1 end) as unplaced_rows,
                count(case when not {{ tidemark._none_null(stream.cursor) }} then 1 end) as null_rows,
                count(case when {{ is_future }} then 1 end) as future_rows
            from waiting
        )

        select
            unreached.*{{ ', beside.*' if beside }},
            ({{ tidemark._pick_position(
                stream, 'select * from (' ~ reachable ~ ') as reachable where not (' ~ is_future ~ ')', 'desc'
            ) }}) as highest
        from unreached{{ ' cross join (' ~ beside ~ ') as beside' if beside }}
    {% endset %}
    {% set found = tidemark._row(query, 'Fix how far this run reads in each partition.') %}

    {% set names = stream.partition | map(attribute='name') | join(', ') %}
    {% set to = found.highest and tidemark._moved(stream, state.checkpoint, found.highest) %}
    {% if found.unplaced_rows %}
        {% do tidemark._fail(stream.subject, 'the partition ' ~ names ~ ' is NULL in '
            ~ tidemark._count(found.unplaced_rows, 'row') ~ ', which no window would ever read. '
            ~ 'Give those rows a partition, or leave them out in the model.') %}
    {% elif fromjson(to or '{}') | length > tidemark._most_partitions() %}
        {% do tidemark._fail(stream.subject, 'the partition ' ~ names ~ ' has more than '
            ~ tidemark._count(tidemark._most_partitions(), 'value') ~ ', which is the limit. Give the column that '
            ~ 'names the shard or topic partition, or split the source among several streams.') %}
    {% endif %}

    {% set unlisted = tidemark._among(found.highest, declared.partitions, false) if stream.query.bounds else none %}
    {% if unlisted %}
        {% do tidemark._fail(stream.subject, 'the bounds have no row for '
            ~ tidemark._named_partitions(fromjson(unlisted) | list)
            ~ '. They need one for each partition, with NULL for what is not known.') %}
    {% endif %}
    {% do tidemark._require_same_partitions(stream, state, found.highest, declared) if stream.query.scans %}
    {{ return(dict(found, highest=to, declared=declared)) }}
{% endmacro %}


{# If in_window names a partition otherwise than the query does, its windows are empty, and its rows passed over. #}
{% macro _require_same_partitions(stream, state, highest, declared) %}
    {% set new = tidemark._among(highest, fromjson(state.checkpoint or '{}') | list, false) %}
    {% if not new %}
        {{ return(none) }}
    {% endif %}
    {% set windowed = tidemark._read(stream, tidemark._window(to=new, start=none if declared.complete_to else new)) %}
    {% set seen = tidemark._value(tidemark._pick_position(stream, windowed), 'See that a window shows each new one.') %}
    {% set hidden = tidemark._among(new, fromjson(seen or '{}') | list, false) %}
    {% if hidden and declared.complete_to %}
        {# The bounds may list a partition that has no rows. #}
        {% set rows = tidemark._read(stream) ~ ' and ' ~ tidemark._cursor_is(stream, '<=', hidden) %}
        {% set hidden = tidemark._value(tidemark._pick_position(stream, rows), 'See which of the others have rows.') %}
    {% endif %}
    {% if hidden %}
        {% do tidemark._fail(stream.subject, 'its query has rows in '
            ~ tidemark._named_partitions(fromjson(hidden) | list)
            ~ ', but in_window hides them. Give in_window the same cursor and partition as the query selects.') %}
    {% endif %}
{% endmacro %}


{# What the bounds declare, as positions that lack a partition where it is NULL; and the `partitions` that they list. #}
{% macro _bounds_of_partitions(stream) %}
    {% if not stream.query.bounds %}
        {{ return({'retained_from': none, 'complete_to': none, 'partitions': []}) }}
    {% endif %}
    {% set listed = [] %}
    {% for scan in stream.query.scans | selectattr('bounds') | unique(case_sensitive=true, attribute='bounds') %}
        {% do listed.append(tidemark._listed_bounds(stream, scan)) %}
    {% endfor %}
    {% set counted = "select _tidemark_name, " ~ tidemark._cast('count(*)', 'text') ~ ' as _tidemark_member '
        ~ 'from listed group by _tidemark_name limit ' ~ (tidemark._most_partitions() + 1) %}
    {% set query %}
        with listed as (
            select {{ tidemark._partition_name(stream) }} as _tidemark_name, given.*
            from ({{ listed | join('\nunion all\n') }}) as given
        )

        select
            {%- for name in ['retained_from', 'complete_to'] %}
            {%- set values = tidemark._position_parts(stream.cursor, '_tidemark_' ~ name) %}
            ({{ tidemark._pick_position(stream, 'select ' ~ tidemark._list(stream.partition) ~ ', '
                ~ zip(values, tidemark._expressions(stream.cursor)) | map('join', ' as ') | join(', ') ~ ' from listed'
            ) }}) as {{ name }},
            {%- endfor %}
            ({{ tidemark._json_of_members(counted) }}) as counts
    {% endset %}
    {% set found = tidemark._row(query, 'Read the bounds.') %}
    {% set counts = fromjson(found.counts or '{}') %}
    {% set repeated = counts.items() | selectattr(1, 'gt', 1) | map('first') | list %}
    {% if repeated or counts | length > tidemark._most_partitions() %}
        {% do tidemark._fail(stream.subject, 'the bounds have ' ~ (
            'more than one row for ' ~ tidemark._named_partitions(repeated) if repeated
            else 'more than ' ~ tidemark._count(tidemark._most_partitions(), 'partition') ~ ', which is the limit'
        ) ~ '. They need exactly one row for each partition of the stream.') %}
    {% endif %}
    {{ return({'retained_from': found.retained_from, 'complete_to': found.complete_to, 'partitions': counts | list}) }}
{% endmacro %}


{# A query for the bounds of one scan. Their partition's columns are named as the model's, or as in in_window. #}
{% macro _listed_bounds(stream, scan) %}
    {% set columns, selected = tidemark._query_columns('select * from ' ~ scan.bounds), [] %}
    {% for name in stream.partition | map(attribute='name') | list + ['retained_from', 'complete_to'] %}
        {% set wanted = stream.partition[loop.index0] if loop.revindex > 2 else none %}
        {% set column = tidemark._find_column(columns, name)
            or (wanted and tidemark._find_column(columns, scan.partition[loop.index0].split('.')[-1])) %}
        {% if not column %}
            {% do tidemark._fail(stream.subject, 'the bounds ' ~ scan.bounds ~ ' have no column ' ~ name
                ~ ('. They need a row for each partition.' if wanted else '. Add it; it may be NULL.')) %}
        {% endif %}
        {% do selected.append(tidemark._converted(column, wanted) ~ ' as ' ~ wanted.sql if wanted
            else tidemark._as_text(column) ~ ' as _tidemark_' ~ name) %}
    {% endfor %}
    {{ return('select ' ~ selected | join(', ') ~ ' from ' ~ scan.bounds) }}
{% endmacro %}
