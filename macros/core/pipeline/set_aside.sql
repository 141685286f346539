{#
    Rows that were read and kept out of the stream, and have not been accepted since. _tidemark_kept_out tells how:
    'quarantined', 'decided' (rejected or retracted), or 'undecided' (retracted, and held for a decision).
#}
{% macro _set_aside(stream, state) -%}
    select aside.*
    from (
        select
            {{ tidemark._list(stream.row) }},
            _tidemark_batch,
            case when _tidemark_reason = 'held' then 'decided' else 'quarantined' end as _tidemark_kept_out,
            case when _tidemark_reason <> 'held' then _tidemark_problem end as _tidemark_problem
        from {{ stream.quarantine }}
        where
            _tidemark_reason <> 'held'
            or _tidemark_batch in (select refers_to from {{ stream.ledger }} where decision = 'reject')

        union all

        select
            {{ tidemark._list(stream.row, 'withdrawal') }},
            withdrawal._tidemark_withdraws,
            case
                when ledger.reason = 'retracted' and ledger.incident = {{ state.hold.incident if state.hold else 0 }}
                    then 'undecided'
                else 'decided'
            end as _tidemark_kept_out,
            null as _tidemark_problem
        from {{ stream.journal }} as withdrawal
        inner join {{ stream.ledger }} as ledger on withdrawal._tidemark_batch = ledger.batch
        where ledger.outcome = 'retracted' and not {{ tidemark._any('is_implied', stream, 'withdrawal') or 'false' }}
    ) as aside
    where not exists (
        select 1 from ({{ tidemark._entries(stream) }}) as entry
        where {{ tidemark._match(stream.identity, 'entry', 'aside') }} and (
            {{ tidemark._same(stream.content, 'entry', 'aside') }}
            or (aside._tidemark_kept_out <> 'quarantined' and {{ tidemark._same(stream.place, 'entry', 'aside') }})
        )
    )
    -- What became of a row that was accepted later is told by that entry.
    and not exists (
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
    {{ tidemark._has_identity_of_aside(stream, alias) }}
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


{# In quarantine a key or version may be NULL. #}
{% macro _has_identity_of_aside(stream, alias) -%}
    {%- for column in stream.identity -%}
        {{ tidemark._sql('null_safe_equal', alias ~ '.' ~ column.sql, 'aside.' ~ column.sql) }}
        {{- ' and ' if not loop.last }}
    {%- endfor -%}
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
