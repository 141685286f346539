{# Extracts that speak for a part of the table: the values of the setting `scope` that each has. #}

{# A query for those values in `rows`, conformed ones, and in the manifest's `listed` positions; with their cursor. #}
{% macro _spoken_for(stream, rows, listed) -%}
    {%- set columns = tidemark._list(stream.scope + stream.cursor) -%}
    select {{ columns }} from {{ rows }} as given where _tidemark_problem is null
    {%- if stream.query and tidemark._lists_scopes(stream) %}
    union all
    select {{ columns }} from ({{ tidemark._manifest(stream) }}) as listed where {{ listed }}
    {%- endif %}
{%- endmacro %}


{% macro _scope_of_extract(stream, batch) %}
    {% set listed = tidemark._within(stream, batch.window) %}
    {{ return(tidemark._scope(
        stream,
        'scope',
        stream.scope,
        'select ' ~ tidemark._as_groups(tidemark._expressions(stream.scope))
            ~ ' from (' ~ tidemark._spoken_for(stream, batch.staged, listed) ~ ') as spoken'
    )) }}
{% endmacro %}


{#
    What the source's published extracts add up to, as two queries: the conformed `rows` of the newest that spoke for
    each scope, and the live keys `in_scope` of one that had no unreadable row. A key that has moved counts where it
    was seen last. If that move went to quarantine, the key is in neither query, so it stays as it is.
#}
{% macro _newest_of_each_scope(stream, state) %}
    {% set window = tidemark._window(after=state.resync_position, to=state.checkpoint) %}
    {% set published = tidemark._is_published(stream, state) %}
    {% set rows -%}
        (
            select * from ({{ tidemark._conformed(stream, tidemark._read(stream, window)) }}) as given
            where {{ published }}
        )
    {%- endset %}
    {% set newest = '(' ~ tidemark._highest(
        tidemark._spoken_for(stream, rows, published), stream.scope, stream.cursor,
        tidemark._list(stream.scope + stream.cursor)
    ) ~ ')' %}

    {% set seen -%}
        (
            select
                given.*,
                rank() over (
                    partition by {{ tidemark._list(stream.key) }}
                    order by {{ tidemark._list(stream.cursor, suffix=' desc') }}
                ) as _tidemark_age
            from {{ rows }} as given
        ) as seen
    {%- endset %}
    {% set latest %}
        select {{ tidemark._list(stream.row) }}, _tidemark_problem
        from {{ seen }}
        where
            _tidemark_age = 1
            and exists (
                select 1 from {{ newest }} as newest
                where
                    {{ tidemark._match(stream.cursor, 'newest', 'seen') }}
                    and (seen._tidemark_problem is not null or {{ tidemark._same(stream.scope, 'newest', 'seen') }})
            )
    {% endset %}
    {% set whole = newest ~ ' as newest where ' ~ tidemark._is_published(stream, state, 'copy_unreadable = 0') %}
    {% set in_scope -%}
        (
            select {{ tidemark._list(stream.key) }} from {{ stream.table }} as kept
            where
                {{ tidemark._is_among(stream.key, tidemark._keys_spoken_for(stream, whole), 'kept') }}
                and not exists (
                    select 1 from {{ seen }}
                    inner join {{ newest }} as newest on {{ tidemark._match(stream.cursor, 'newest', 'seen') }}
                    where
                        seen._tidemark_age > 1 and {{ tidemark._match(stream.key, 'seen', 'kept') }}
                        and {{ tidemark._same(stream.scope, 'newest', 'kept') }}
                )
        )
    {%- endset %}
    {{ return({'rows': latest, 'in_scope': in_scope}) }}
{% endmacro %}


{# A condition: the row's position is that of an extract that stands, since the last resync, and meets `condition`. #}
{% macro _is_published(stream, state, condition='true') -%}
    {{ tidemark._position_text(stream.cursor) }} in (
        select standing.copy_position from ({{ tidemark._standing_batches(stream) }}) as standing
        where standing.batch > {{ state.resync_batch or 0 }} and standing.outcome <> 'rebuilt' and {{ condition }}
    )
{%- endmacro %}


{#
    Of several extracts that were retracted, only the earliest is held at first. The batch has a `doubt` if it is one
    of the others, so that each waits for a decision in its turn.
#}
{% macro _with_doubt_of_retracted(stream, batch) %}
    {% set position = batch.window.at or batch.window.to %}
    {% set retracted = tidemark._ledger_rows(stream, 'copy_position = ' ~ tidemark._literal(position)
        ~ ' and digest = ' ~ tidemark._literal(batch.extract.digest)
        ~ ' and batch in (select refers_to from ' ~ stream.ledger ~ " where outcome = 'retracted')") %}
    {{ return(dict(batch, doubt={
        'reason': 'retracted', 'figures': 'batch ' ~ retracted[-1].batch ~ ' was retracted',
    }) if retracted else batch) }}
{% endmacro %}


{# A subquery of the live keys whose scope is that of one of `rows`. #}
{% macro _keys_spoken_for(stream, rows) -%}
    {%- set columns = tidemark._expressions(stream.scope) -%}
    (
        select {{ tidemark._list(stream.key) }} from {{ stream.table }} as stored
        where
            not _tidemark_deleted
            and {{ tidemark._is_in_groups('(select ' ~ tidemark._as_groups(columns) ~ ' from ' ~ rows ~ ')', columns) }}
    )
{%- endmacro %}
