{#
    What the modes share in a replay. A mode's step takes the state and `aside`, a work table of the quarantined rows.
    It returns the judged `batch`, and `copies`: a work table of those that it judged as they are kept. The rows
    that the batch quarantines take the place of `aside`, so one that it leaves out has stopped counting.
#}

{#
    A query for quarantined `rows` as conformed ones, under today's checks. A problem that the model's query reported
    stays, since the value that it could not read was not kept.
#}
{% macro _checked_again(stream, rows) -%}
    {%- set own = [] -%}
    {%- for column in stream.columns -%}
        {%- do own.append(tidemark._literal(column.name ~ ' is NULL')) -%}
    {%- endfor -%}
    {%- set kept -%}
        select
            {{ tidemark._list(stream.columns) }},
            case
                when
                    _tidemark_problem not like 'check % failed' and _tidemark_problem not in ({{ own | join(', ') }})
                    {%- for pattern in tidemark._declared('problems').values() %}
                    and _tidemark_problem not like '{{ pattern }}'
                    {%- endfor %}
                    then _tidemark_problem
            end as _tidemark_invalid
        from {{ rows }} as aside
    {%- endset -%}
    {{ tidemark._conformed(stream, kept, stream.columns + [tidemark._column('_tidemark_invalid', 'text')]) }}
{%- endmacro %}


{# A work table of the rows of `aside` that meet `condition`. Of one that was quarantined several times, the newest. #}
{% macro _copies(stream, aside, condition) %}
    {% set query %}
        select {{ tidemark._list(stream.row) }}, _tidemark_problem, _tidemark_batch
        from (
            select
                aside.*,
                rank() over (
                    partition by {{ tidemark._list(stream.identity + stream.place) }} order by _tidemark_batch desc
                ) as _tidemark_age
            from {{ aside }} as aside
            where {{ condition }}
        ) as aged
        where _tidemark_age = 1 or not {{ tidemark._none_null(stream.identity) }}
    {% endset %}
    {{ return(tidemark._work_table(stream.relation, 'copies', query, 'Find the rows that the source has lost.')) }}
{% endmacro %}


{#
    A condition: the source no longer has the position of the row `aside`, one of the work table `rows`. Through the
    model, a row that it now filters out looks the same, so there only positions below the lowest count as gone.
#}
{% macro _is_discarded(stream, rows) %}
    {% set unfiltered = tidemark._unfiltered_positions(stream) %}
    {% if not unfiltered %}
        {% set lowest = tidemark._lowest_retained(stream, tidemark._declared_bounds(stream)) %}
        {{ return('true' if lowest is none else tidemark._cursor_is(stream, '<', lowest, 'aside', otherwise=true)) }}
    {% endif %}
    {% set present = tidemark._work_table(
        stream.relation,
        'present',
        'select distinct * from (' ~ unfiltered ~ ') as source_row where '
            ~ tidemark._is_among(stream.place, rows, 'source_row'),
        'See which of the positions the source still has.'
    ) %}
    {{ return('not ' ~ tidemark._is_among(stream.place, present, 'aside')) }}
{% endmacro %}


{# A query for every position in the source, if the model reads its cursor straight from one table. Otherwise none. #}
{% macro _unfiltered_positions(stream) %}
    {% set parents, scan, selected = tidemark._parents(stream.node), tidemark._first(stream.query.scans), [] %}
    {% set table = tidemark._relation_of(dict(parents[0], alias=parents[0].get('identifier') or parents[0].alias))
        if parents | length == 1 and parents[0].resource_type in ('source', 'seed') else none %}
    {% set columns = tidemark._columns_of(table) if table and scan else [] %}
    {% for expression in (scan.place if columns else []) %}
        {% set name = tidemark._full_match('(?:\\w+[.])?(\\w+)', expression) %}
        {% set given, column = name and tidemark._find_column(columns, name[1]), stream.place[loop.index0] %}
        {% do selected.append(tidemark._converted(given, column) ~ ' as ' ~ column.sql)
            if given and given.kind == column.kind %}
    {% endfor %}
    {{ return(
        'select ' ~ selected | join(', ') ~ ' from ' ~ table if selected | length == stream.place | length else none
    ) }}
{% endmacro %}
