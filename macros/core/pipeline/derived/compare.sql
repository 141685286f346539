{#
    One pass over the model's conformed `rows` and the stored ones in the window. Returns the `batch`, whose staged
    table has a row for each of either; the relation of those `stored`; and the `counts` of the rows that are `given`,
    of those that are the `same` as stored but for `stamps`, and of the live keys that are `absent`.
#}
{% macro _compared(stream, rows, window, stamps) %}
    {% set scopes = window.scopes %}
    {% set stored = stream.table if scopes is none else tidemark._work_table(
        stream.relation,
        'narrowed',
        tidemark._rows_reached(scopes, [stream.table] * scopes | length)
            or 'select * from ' ~ stream.table ~ ' where false',
        'Fetch the stored rows that the changes reach.'
    ) %}
    {% set batch = tidemark._batch(stream, tidemark._comparison(stream, rows, stored, stamps), window) %}
    {% set query %}
        select
            count(_tidemark_deleted) as given,
            count(_tidemark_deleted) - count(case when _tidemark_differs then 1 end) as same,
            count(*) - count(_tidemark_deleted) as absent
        from {{ batch.staged }}
    {% endset %}
    {{ return({'batch': batch, 'stored': stored, 'counts': tidemark._row(query, 'Count what differs.')}) }}
{% endmacro %}


{# Of a row that is as it was, it keeps only the key and the stamps. That of an absent key has no _tidemark_deleted. #}
{% macro _comparison(stream, rows, stored, stamps) -%}
    {%- set paired -%}
        select
            {%- for column in stream.columns %}
            {%- if column in stream.key %}
            coalesce(given.{{ column.sql }}, stored.{{ column.sql }}) as {{ column.sql }},
            {%- else %}
            given.{{ column.sql }},
            {%- endif %}
            {%- endfor %}
            given._tidemark_deleted,
            given._tidemark_problem,
            stored._tidemark_deleted is not null as _tidemark_is_stored,
            given._tidemark_deleted is not null and (
                given._tidemark_problem is not null
                or not {{ tidemark._same(stream.content | reject('in', stamps) | list, 'given', 'stored') }}
            ) as _tidemark_differs
        from ({{ rows }}) as given
        full outer join {{ stored }} as stored on {{ tidemark._match(stream.key, 'given', 'stored') }}
        where given._tidemark_deleted is not null or not stored._tidemark_deleted
    {%- endset -%}
    select
        {%- for column in stream.columns %}
        {#- Not every engine can choose between nested values. #}
        {%- if column in stream.key or column in stamps or column.kind == 'other' %}
        {{ column.sql }},
        {%- else %}
        case when _tidemark_differs then {{ column.sql }} end as {{ column.sql }},
        {%- endif %}
        {%- endfor %}
        _tidemark_deleted, _tidemark_problem, _tidemark_is_stored, _tidemark_differs,
        {{ tidemark._cast('current_timestamp', 'zoned') }} as _tidemark_now
    from {{ tidemark._apart(paired) }} as paired
{%- endmacro %}


{# A work table of the compared rows that are left to judge, and how many `rows` it has. #}
{% macro _differing(stream, compared) %}
    {% set table, counts = compared.batch.staged, compared.counts %}
    {% if not (counts.same or counts.absent) %}
        {{ return({'table': table, 'rows': counts.given}) }}
    {% endif %}
    {% set changed = tidemark._work_table(
        stream.relation,
        'changed',
        'select ' ~ tidemark._list(stream.row) ~ ', _tidemark_problem from ' ~ table ~ ' where _tidemark_differs',
        'Leave out the rows that are as they were.'
    ) %}

    {# A changed row is a conflict if its key also has a row that is as it was. The stored one stands in for that. #}
    {% set twins -%}
        (
            select distinct {{ tidemark._list(stream.key) }} from {{ table }} as given
            where
                not _tidemark_differs and _tidemark_deleted is not null
                and {{ tidemark._is_among(stream.key, changed, 'given') }}
        )
    {%- endset %}
    {% set count = tidemark._value('select count(*) from ' ~ twins ~ ' as twins', 'Look for keys that have both.')
        if 0 < counts.same and counts.same < counts.given else 0 %}
    {% do tidemark._execute('insert into ' ~ changed ~ '\n' ~ tidemark._valid_rows(
        stream, compared.stored ~ ' as stored', tidemark._is_among(stream.key, twins, 'stored')
    ), 'Judge those together.') if count %}
    {{ return({'table': changed, 'rows': counts.given - counts.same + count}) }}
{% endmacro %}
