{#
    Beliefs over several batches. A moment is a key and a batch that wrote to it. A usual one only puts versions on top
    of the key's others, so only those and the former top are looked at. Any other `_tidemark_upsets` the key, and all
    of its entries are looked at again. So the work grows with the versions, and not with their square.
#}

{# Common table expressions, of which `known` has the entries to look at, for each moment. #}
{% macro _known_over_batches(stream, after, to) -%}
    {%- set key, order = tidemark._list(stream.key), tidemark._list(stream.order) -%}
    {%- set upwards = '(partition by ' ~ key ~ ' order by ' ~ order ~ ')' -%}
    {%- set in_turn = '(partition by ' ~ key ~ ' order by _tidemark_moment)' -%}
    {%- set earlier_rows = 'rows between unbounded preceding and 1 preceding' -%}
    {%- set needs_past = '(' ~ (tidemark._any('lacks_value', stream, 'entry') if stream.inherited else 'false')
        ~ (' or entry._tidemark_deleted)' if tidemark._dates_deletes(stream) else ')') -%}
    {%- set carried = ['_tidemark_nth', '_tidemark_next', '_tidemark_next_upset'] -%}
    {%- set own = tidemark._expressions(stream.row)
        + ['_tidemark_batch', '_tidemark_verdict', '_tidemark_valid_from'] -%}
    placed as (
        select
            entry.*,
            lead(_tidemark_batch) over {{ upwards }} as _tidemark_topped_by,
            case
                when
                    count(_tidemark_withdraws) over (partition by {{ key }}) = 0 and _tidemark_verdict <> 'corrected'
                    and not {{ needs_past }} and not lag({{ needs_past }}) over {{ upwards }}
                    and lag(_tidemark_batch) over {{ upwards }} <= _tidemark_batch
                    and lag(_tidemark_valid_from) over {{ upwards }} <= _tidemark_valid_from
                    and _tidemark_batch = min(_tidemark_batch) over (
                        partition by {{ key }} order by {{ tidemark._list(stream.order, suffix=' desc') }}
                        rows unbounded preceding
                    )
                    then 0
                else 1
            end as _tidemark_upsets
        from {{ stream.journal }} as entry
        where
            _tidemark_batch <= {{ to }}
            and {{ tidemark._is_among(stream.key, tidemark._touched(stream, after, to), 'entry') if after else 'true' }}
    ),

    moments as (
        select
            touched.*,
            row_number() over {{ in_turn }} as _tidemark_nth,
            lead(_tidemark_moment) over {{ in_turn }} as _tidemark_next,
            min(case when _tidemark_upsets > 0 then _tidemark_moment end) over (
                partition by {{ key }} order by _tidemark_moment desc {{ earlier_rows }}
            ) as _tidemark_next_upset
        from (
            select {{ key }}, _tidemark_batch as _tidemark_moment, max(_tidemark_upsets) as _tidemark_upsets
            from placed
            where _tidemark_batch > {{ after }}
            group by {{ key }}, _tidemark_batch
        ) as touched
    ),

    known as (
        select {{ (own + ['_tidemark_moment'] + carried) | join(', ') }}
        from ({{ tidemark._entries_at(
            stream, '(select * from moments where _tidemark_upsets > 0 or _tidemark_nth = 1)', carried
        ) }}) as all_entries
        union all
        select entry.{{ own | join(', entry.') }}, moment._tidemark_moment, moment.{{ carried | join(', moment.') }}
        from (
            select placed.*, _tidemark_batch as _tidemark_moment from placed
            union all
            select placed.*, _tidemark_topped_by from placed where _tidemark_topped_by > _tidemark_batch
        ) as entry
        inner join moments as moment
            on {{ tidemark._match(stream.key, 'entry', 'moment') }} and entry._tidemark_moment = moment._tidemark_moment
        where moment._tidemark_upsets = 0 and moment._tidemark_nth > 1
    )
{%- endmacro %}


{# Of the rows of `visible` that say the same at one look after another, the first, and `_tidemark_until` when. #}
{% macro _spans(stream, visible, to) -%}
    {%- set alike = 'partition by ' ~ tidemark._list(stream.identity + stream.inherited)
        ~ ', _tidemark_batch, _tidemark_began, _tidemark_valid_to order by _tidemark_moment' -%}
    {%- set next_look = 'case when _tidemark_valid_to is null then _tidemark_next else _tidemark_next_upset end' -%}
    select *
    from (
        select
            looks.*,
            nullif(min(_tidemark_ends) over ({{ alike }} desc rows unbounded preceding), {{ to + 1 }})
                as _tidemark_until
        from (
            select
                visible.*,
                lag({{ next_look }}) over ({{ alike }}) is distinct from _tidemark_moment as _tidemark_is_first,
                nullif(coalesce({{ next_look }}, {{ to + 1 }}), coalesce(lead(_tidemark_moment) over ({{ alike }}), 0))
                    as _tidemark_ends
            from {{ visible }} as visible
        ) as looks
    ) as spanned
    where _tidemark_is_first
{%- endmacro %}


{# Whether a delete may only repeat the time of the row that it ends, so that its beginning depends on earlier rows. #}
{% macro _dates_deletes(stream) %}
    {{ return(stream.deleted and (stream.valid_from or (stream.version | length > 1 and stream.version[0].is_time))) }}
{% endmacro %}
