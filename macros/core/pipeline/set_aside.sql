{# A query for the rows that were ever 'quarantined', 'rejected' or 'withdrawn', with the batch that did so. #}
{% macro _kept_out(stream) -%}
    select
        {{ tidemark._list(stream.row) }},
        _tidemark_batch,
        _tidemark_batch as _tidemark_read_in,
        case when _tidemark_reason = 'held' then 'rejected' else 'quarantined' end as _tidemark_kept_out,
        _tidemark_problem
    from {{ stream.quarantine }}
    where
        _tidemark_reason <> 'held'
        or _tidemark_batch in (select refers_to from {{ stream.ledger }} where decision = 'reject')

    union all

    select
        {{ tidemark._list(stream.row) }},
        _tidemark_batch,
        _tidemark_withdraws as _tidemark_read_in,
        'withdrawn' as _tidemark_kept_out,
        null as _tidemark_problem
    from {{ stream.journal }} as entry
    where _tidemark_withdraws is not null
{%- endmacro %}


{#
    Rows that were read and kept out of the stream, and have not been accepted since. _tidemark_kept_out tells how:
    'quarantined', 'decided' (rejected or retracted), or 'undecided' (retracted, and held for a decision). A decision
    has done its work once another row of that version stands in the same place, so its row then counts as quarantined.
#}
{% macro _set_aside(stream, state) -%}
    {#- Not by _highest, whose row_number DuckDB 1.5.1 fails to plan here. -#}
    {%- set standing -%}
        select {{ tidemark._list(stream.row) }}
        from (
            select
                candidate.*,
                max(_tidemark_batch) over (partition by {{ tidemark._list(stream.identity) }}) as _tidemark_last
            from ({{ tidemark._entries(stream, keys='kept_out') }}) as candidate
        ) as entries
        where _tidemark_batch = _tidemark_last
    {%- endset -%}
    {%- set unlike_entry -%}
        select
            {{ tidemark._list(stream.row, 'kept_out') }},
            kept_out._tidemark_read_in as _tidemark_batch,
            case
                when kept_out._tidemark_is_open then 'undecided'
                when
                    kept_out._tidemark_kept_out = 'quarantined'
                    or (entry._tidemark_deleted is not null and {{ tidemark._same(stream.place, 'entry', 'kept_out') }})
                    then 'quarantined'
                else 'decided'
            end as _tidemark_kept_out,
            kept_out._tidemark_problem
        from kept_out
        left join ({{ standing }}) as entry on {{ tidemark._match(stream.identity, 'entry', 'kept_out') }}
        where
            entry._tidemark_deleted is null or kept_out._tidemark_problem is not null
            or not {{ tidemark._same(stream.content, 'entry', 'kept_out') }}
    {%- endset -%}
    with kept_out as (
        select
            kept.*,
            kept._tidemark_kept_out = 'withdrawn' and ledger.reason = 'retracted'
            and ledger.incident = {{ state.hold.incident if state.hold else 0 }} as _tidemark_is_open
        from ({{ tidemark._kept_out(stream) }}) as kept
        left join {{ stream.ledger }} as ledger on kept._tidemark_batch = ledger.batch
        where
            kept._tidemark_kept_out <> 'withdrawn'
            or (ledger.outcome = 'retracted' and not {{ tidemark._any('is_implied', stream, 'kept') or 'false' }})
    )

    select
        {{ tidemark._list(stream.row) }},
        _tidemark_batch,
        _tidemark_kept_out,
        case when _tidemark_kept_out = 'quarantined' then _tidemark_problem end as _tidemark_problem
    from {{ tidemark._apart(unlike_entry) }} as aside
    -- What became of a row that was accepted later is told by that entry.
    where not exists (
        select 1 from {{ stream.journal }} as later
        where
            later._tidemark_withdraws is null and later._tidemark_batch > aside._tidemark_batch
            and {{ tidemark._match(stream.identity, 'later', 'aside') }}
            and {{ tidemark._same(stream.content, 'later', 'aside') }}
    )
{%- endmacro %}


{#
    A condition: the row `alias` is the row `aside`. One that was invalid and no longer is, is another, though its
    values be the same. Once the model has changed the values no longer tell, so a row that a person decided on is then
    known by its position.
#}
{% macro _is_set_aside_row(stream, state, alias) -%}
    {{ tidemark._match_with_nulls(stream.identity, alias, 'aside') }}
    and (
        aside._tidemark_problem is null or {{ alias }}._tidemark_problem is not null
        {{- ' or ' ~ tidemark._any('lacks_value', stream, alias) if stream.inherited }}
    )
    and (
        {{ tidemark._same(stream.content, alias, 'aside') }}
        {%- if state.old_logic_to %}
        or (
            aside._tidemark_kept_out = 'decided' and aside._tidemark_batch <= {{ state.old_logic_to }}
            and {{ tidemark._same(stream.place, alias, 'aside') }}
        )
        {%- endif %}
    )
{%- endmacro %}


{#
    The staged rows that were read before and set aside, by the content of the stream `unstamped`. A rebuild judges
    quarantined ones again; a decision stands.
#}
{% macro _set_aside_matches(stream, unstamped, state, staged, is_rebuilding) -%}
    {%- set read_to = state.hold.held_to if is_rebuilding and state.hold else state.checkpoint -%}
    select
        staged._tidemark_row,
        {{ dbt.bool_or("aside._tidemark_kept_out <> 'quarantined'") if is_rebuilding else 'true' }}
            as _tidemark_stays_out
    from {{ staged }} as staged
    inner join ({{ tidemark._set_aside(stream, state) }}) as aside
        on {{ tidemark._is_set_aside_row(unstamped, state, 'staged') }}
    where {{ 'false' if read_to is none else tidemark._cursor_is(stream, '<=', read_to, 'staged') }}
        {%- if not is_rebuilding %}
        and aside._tidemark_kept_out <> 'undecided'
        {%- endif %}
    group by staged._tidemark_row
{%- endmacro %}
