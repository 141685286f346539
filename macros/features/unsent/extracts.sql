{% macro _with_unsent_of_extract(stream, state, batch, rows) %}
    {{ return(
        tidemark._apart(tidemark._with_stored_values(stream, state, batch, rows)) if stream.inherited else rows
    ) }}
{% endmacro %}


{#
    An extract's `rows`, in which a value that was not sent is the stored one. That is not known if the key is deleted,
    or if another value has been quarantined since.
#}
{% macro _with_stored_values(stream, state, batch, rows) -%}
    select
        {{ tidemark._filled_row(
            stream, 'staged', tidemark._expressions(stream.inherited, 'stored'),
            when='stored._tidemark_is_current'
        ) }},
        staged._tidemark_turn,
        case
            when staged._tidemark_problem is not null or staged._tidemark_deleted or stored._tidemark_is_current
                then staged._tidemark_problem
            {{ tidemark._unsent_reasons(stream) }}
        end as _tidemark_problem
    from {{ rows }} as staged
    left join (
        select kept.*, not kept._tidemark_deleted and doubted._tidemark_is_doubted is null as _tidemark_is_current
        from {{ tidemark._states(stream, batch.changed) }} as kept
        left join (
            select distinct {{ tidemark._list(stream.key, 'aside') }}, true as _tidemark_is_doubted
            from {{ stream.quarantine }} as aside
            inner join {{ stream.table }} as live on {{ tidemark._match(stream.key, 'aside', 'live') }}
            where
                aside._tidemark_reason <> 'held'
                and aside._tidemark_batch > greatest(live._tidemark_batch, {{ state.resync_batch or 0 }})
                and (
                    aside._tidemark_deleted
                    {%- for column in stream.inherited %}
                    or (
                        aside.{{ column.sql }} is distinct from live.{{ column.sql }}
                        and aside.{{ column.sql }} is distinct from {{ tidemark._literal(stream.placeholder) }}
                    )
                    {%- endfor %}
                )
        ) as doubted on {{ tidemark._match(stream.key, 'doubted', 'kept') }}
        {{ tidemark._sql('evaluated_once') }}
    ) as stored on {{ tidemark._match(stream.key, 'staged', 'stored') }}
{%- endmacro %}
