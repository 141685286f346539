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
                    and _tidemark_problem not like '% was not sent, and no earlier value is known'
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
    A condition: the source has discarded the position of the row `aside`. Where the model reads its cursor straight
    from one table, that is asked, so that a row which the model now filters out is not taken for a discarded one.
#}
{% macro _is_discarded(stream) %}
    {% set parents, scan, selected = tidemark._parents(stream.node), tidemark._first(stream.query.scans), [] %}
    {% set table = tidemark._relation_of(dict(parents[0], alias=parents[0].get('identifier') or parents[0].alias))
        if parents | length == 1 and parents[0].resource_type in ('source', 'seed') else none %}
    {% set columns = tidemark._columns_of(table) if table and scan else [] %}
    {% for expression in (scan.get('partition', []) + scan.expressions if columns else []) %}
        {% set given, column = tidemark._find_column(columns, expression.split('.')[-1]), stream.place[loop.index0] %}
        {% do selected.append(tidemark._converted(given, column) ~ ' as ' ~ column.sql)
            if given and given.kind == column.kind %}
    {% endfor %}
    {% set unfiltered = dict(stream, query={'sql': 'select ' ~ selected | join(', ') ~ ' from ' ~ table, 'scans': []})
        if selected | length == stream.place | length else stream %}
    {% set lowest = tidemark._lowest_retained(unfiltered, tidemark._declared_bounds(stream)) %}
    {{ return('true' if lowest is none else tidemark._cursor_is(stream, '<', lowest, 'aside', otherwise=true)) }}
{% endmacro %}
