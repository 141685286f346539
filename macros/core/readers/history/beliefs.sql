{#
    The beliefs about each key that batches above `after`, up to `to`, wrote to.
    A belief is an entry with the valid time that higher versions leave it, over a run of batches
    in which that stayed the same. One that merely goes on from a row of the relation `open_beliefs`
    names that row in _tidemark_continues.
#}
{% macro _beliefs(stream, state, after, to, open_beliefs=none, last_belief=0) -%}
    {%- set key, several_batches = tidemark._list(stream.key), to - after > 1 -%}

    with
    {%- if several_batches %}
    {{ tidemark._known_over_batches(stream, after, to) }},
    {%- else %}
    known as (
        select entry.*, 1 as _tidemark_nth
        from ({{ tidemark._entries_at(stream, tidemark._touched(stream, after, to)) }}) as entry
    ),
    {%- endif %}

    dated as (
        {{ tidemark._with_beginnings(stream, 'known') }}
    ),

    uncorrected as (
        {%- if stream.version and state.last_corrected %}
        -- A correction replaces its version outright, even where it is valid for less time.
        select * from dated as known
        where not exists (
            select 1 from dated as correction
            where
                correction._tidemark_verdict = 'corrected'
                and {{ tidemark._match(stream.identity, 'correction', 'known') }}
                and correction._tidemark_moment = known._tidemark_moment
                and correction._tidemark_batch > known._tidemark_batch
        )
        {%- else %}
        select * from dated
        {%- endif %}
    ),

    -- At a valid time, the state is the highest version valid from then or before.
    visible as (
        select *
        from (
            select
                uncorrected.*,
                min(_tidemark_began) over (
                    partition by {{ key }}, _tidemark_moment
                    order by {{ tidemark._list(stream.order, suffix=' desc') }}
                    rows between unbounded preceding and 1 preceding
                ) as _tidemark_valid_to
            from uncorrected
        ) as bounded
        where _tidemark_valid_to is null or _tidemark_valid_to > _tidemark_began
    ),

    spans as (
        {%- if several_batches %}
        {{ tidemark._spans(stream, 'visible', to) }}
        {%- else %}
        select visible.*, {{ tidemark._cast('null', 'integer') }} as _tidemark_until from visible
        {%- endif %}
    )

    select
        {{ tidemark._list(stream.row, 'spans') }},
        spans._tidemark_batch,
        spans._tidemark_began as _tidemark_valid_from,
        spans._tidemark_valid_to,
        {{ last_belief }} + {{ tidemark._sql('row_number') }} as _tidemark_belief,
        began.recorded_at as _tidemark_known_from,
        ended.recorded_at as _tidemark_known_to,
        {{ 'open_belief._tidemark_belief' if open_beliefs else tidemark._cast('null', 'integer') }}
            as _tidemark_continues
    from spans
    inner join {{ stream.ledger }} as began on spans._tidemark_moment = began.batch
    left join {{ stream.ledger }} as ended on spans._tidemark_until = ended.batch
    {%- if open_beliefs %}
    left join {{ open_beliefs }} as open_belief
        on
            {{ tidemark._match(stream.identity, 'spans', 'open_belief') }}
            and spans._tidemark_batch = open_belief._tidemark_batch
            and spans._tidemark_began = open_belief._tidemark_valid_from
            and spans._tidemark_valid_to is not distinct from open_belief._tidemark_valid_to
            and {{ tidemark._same(stream.inherited, 'spans', 'open_belief') }}
            and spans._tidemark_nth = 1
    {%- endif %}
{%- endmacro %}


{#
    The entries in the relation `known`, each with the valid time at which it _tidemark_began. A delete that carries the
    time of the row that it ends is only a copy of that row, and begins when it was recorded. A correction that deletes
    a stored version does mean that the row never was.
#}
{% macro _with_beginnings(stream, known) -%}
    {%- if not tidemark._dates_deletes(stream) -%}
        {{ return('select *, _tidemark_valid_from as _tidemark_began from ' ~ known) }}
    {%- endif -%}
    {%- set key, order = tidemark._list(stream.key) ~ ', _tidemark_moment', tidemark._list(stream.order) -%}
    {%- set lives = 'count(case when not _tidemark_deleted then 1 end)' -%}
    {%- set one_version = '(partition by ' ~ tidemark._list(stream.identity) ~ ', _tidemark_moment)' -%}
    select
        followed.*,
        case
            when _tidemark_is_delete and _tidemark_lives > 0 and _tidemark_valid_from = _tidemark_life_began
                then greatest(_tidemark_valid_from, coalesce(ledger.copy_at, ledger.recorded_at))
            else _tidemark_valid_from
        end as _tidemark_began
    from (
        select
            counted.*,
            first_value(_tidemark_valid_from) over (partition by {{ key }}, _tidemark_lives order by {{ order }})
                as _tidemark_life_began
        from (
            select
                entry.*,
                {%- if stream.version %}
                {{ lives }} over {{ one_version }} = 0 as _tidemark_is_delete,
                min(_tidemark_batch) over {{ one_version }} as _tidemark_first_batch,
                {%- else %}
                _tidemark_deleted and _tidemark_verdict <> 'corrected' as _tidemark_is_delete,
                _tidemark_batch as _tidemark_first_batch,
                {%- endif %}
                {{ lives }} over (partition by {{ key }} order by {{ order }}) as _tidemark_lives
            from {{ known }} as entry
        ) as counted
    ) as followed
    inner join {{ stream.ledger }} as ledger on followed._tidemark_first_batch = ledger.batch
{%- endmacro %}
