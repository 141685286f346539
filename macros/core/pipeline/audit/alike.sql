{# What the audits of logs and of extracts share, to compare a row of the source with a stored one. #}

{# A condition: the conformed row `given` says what the row `stored` does. A value that was not sent agrees with any. #}
{% macro _gives_the_same(stream, given, stored) %}
    {% set conditions = [tidemark._same(stream.content | reject('in', stream.inherited) | list, given, stored)] %}
    {% for column in stream.inherited if column in stream.content %}
        {% do conditions.append('(' ~ tidemark._same([column], given, stored) ~ ' or ' ~ given ~ '.' ~ column.sql
            ~ ' is not distinct from ' ~ tidemark._literal(stream.placeholder) ~ ')') %}
    {% endfor %}
    {{ return('(' ~ conditions | join(' and ') ~ ' or coalesce(' ~ given ~ '._tidemark_deleted and ' ~ stored
        ~ '._tidemark_deleted, false))') }}
{% endmacro %}


{# A query for the rows that were ever 'quarantined', 'rejected' or 'withdrawn', with the batch that did so. #}
{% macro _kept_out(stream) -%}
    select
        {{ tidemark._list(stream.row) }},
        _tidemark_batch,
        case when _tidemark_reason = 'held' then 'rejected' else 'quarantined' end as _tidemark_kept_out
    from {{ stream.quarantine }}
    where
        _tidemark_reason <> 'held'
        or _tidemark_batch in (select refers_to from {{ stream.ledger }} where decision = 'reject')
    union all
    select {{ tidemark._list(stream.row) }}, _tidemark_batch, 'withdrawn' as _tidemark_kept_out
    from {{ stream.journal }} as entry
    where _tidemark_withdraws is not null
{%- endmacro %}
