{#
    The batch with the query `verdicts` as its table `judged`. That has the stream's row, and:
      _tidemark_verdict     applied, corrected, stale, duplicate, conflict or invalid
      _tidemark_problem     why it is invalid
      _tidemark_effect      on the row that becomes its key's state: insert, update, delete or none
      _tidemark_valid_from  where the default does not hold
      _tidemark_is_known    the same row was set aside before
    `name` must differ from that of any table that the query reads.
#}
{% macro _with_verdicts(stream, batch, verdicts, name='judged') %}
    {% set judged = tidemark._work_table(stream.relation, name, verdicts, 'Give each row a verdict.') %}
    {{ return(tidemark._counted(stream, dict(batch, judged=judged))) }}
{% endmacro %}


{% macro _counted(stream, batch) %}
    {% set left_out = batch.unchanged_rows + batch.dropped_rows %}
    {% set query %}
        select
            {{ left_out }} + count(*) as rows_read,
            count(case when _tidemark_verdict in ('applied', 'corrected') then 1 end) as rows_applied,
            count(case when _tidemark_verdict = 'corrected' then 1 end) as rows_corrected,
            count(case when _tidemark_verdict = 'stale' then 1 end) as rows_stale,
            {{ left_out }} + count(case when _tidemark_verdict = 'duplicate' then 1 end) as rows_duplicate,
            count(case when _tidemark_verdict in ('invalid', 'conflict') then 1 end) as rows_quarantined,
            count(
                case when _tidemark_verdict in ('invalid', 'conflict') and not _tidemark_is_known then 1 end
            ) as newly_quarantined,
            {%- if batch.has_versions and tidemark._can_come_back(stream) %}
            ({{ tidemark._count_after_deletes(stream, batch.judged) }}) as after_deletes,
            {%- endif %}
            count(case when _tidemark_effect in ('delete', 'none') then 1 end) as buried,
            (
                select count(*) from {{ batch.judged }} as winner
                where
                    winner._tidemark_effect = 'insert'
                    and {{ tidemark._is_among(stream.key, tidemark._tombstones(stream), 'winner') }}
            ) as revived,
            count(case when _tidemark_effect = 'insert' then 1 end) as inserts,
            count(case when _tidemark_effect = 'update' then 1 end) as updates,
            count(case when _tidemark_effect = 'delete' then 1 end) as deletes
        from {{ batch.judged }}
    {% endset %}
    {{ return(dict(batch, counts=tidemark._row(query, 'Count the verdicts.'))) }}
{% endmacro %}


{# A query for how many `judged` rows lost to a delete that was read before them. Their key may have come back. #}
{% macro _count_after_deletes(stream, judged) -%}
    {%- set columns = tidemark._list(stream.identity + stream.cursor | reject('in', stream.identity) | list) -%}
    select count(*)
    from {{ judged }} as late
    inner join (
        select {{ columns }} from {{ judged }} where _tidemark_deleted and _tidemark_effect is not null
        union all
        select {{ columns }} from {{ tidemark._tombstones(stream) }} as stored
    ) as gone on {{ tidemark._match(stream.key, 'late', 'gone') }}
    where
        late.{{ tidemark._is_accepted() }} and late._tidemark_effect is null
        and {{ tidemark._version_is(stream, 'late', '<', 'gone') }}
        and {{ tidemark._position_is(stream, 'late', '>', 'gone') }}
{%- endmacro %}


{% macro _changes(batch) %}
    {{ return(batch.counts.inserts + batch.counts.updates + batch.counts.deletes) }}
{% endmacro %}


{% macro _is_accepted() %}
    {{ return("_tidemark_verdict in ('applied', 'corrected', 'stale')") }}
{% endmacro %}


{# What a row does to its key once it is the state. #}
{% macro _effect() -%}
    case
        when _tidemark_deleted then case when _tidemark_was_live then 'delete' else 'none' end
        when _tidemark_was_live then 'update'
        else 'insert'
    end
{%- endmacro %}


{# A query for the keys that several of `rows` have. Most come once in a batch, and need no sorting. #}
{% macro _repeated_keys(stream, rows) -%}
    select {{ tidemark._list(stream.key) }} from {{ rows }}
    group by {{ tidemark._list(stream.key) }} having count(*) > 1
{%- endmacro %}


{#
    `rows` with _tidemark_turn. Among those of one key and version, the earliest `position` at which all rows agree
    has the 'first'; each of the others is its 'repeat', or a 'conflict'. `tie_break` tells equal rows apart.
#}
{% macro _with_turns(stream, rows, position=[], tie_break=[]) -%}
    {%- set identity = tidemark._list(stream.identity) -%}
    {%- set at_position = 'partition by ' ~ tidemark._list(stream.identity + position) -%}
    {%- set in_turn = 'partition by ' ~ identity ~ ' order by '
        ~ (['_tidemark_is_tied'] + tidemark._expressions(position) + tie_break) | join(' nulls last, ') -%}
    select
        ties.*,
        case
            when first_value(_tidemark_is_tied) over ({{ in_turn }} rows unbounded preceding) then 'conflict'
            when row_number() over ({{ in_turn }}) = 1 then 'first'
            when _tidemark_variant = first_value(_tidemark_variant) over ({{ in_turn }} rows unbounded preceding)
                then 'repeat'
            else 'conflict'
        end as _tidemark_turn
    from (
        select
            variants.*,
            min(_tidemark_variant) over ({{ at_position }}) <> max(_tidemark_variant) over ({{ at_position }})
                as _tidemark_is_tied
        from (
            select
                candidates.*,
                dense_rank() over (
                    partition by {{ identity }} order by {{ tidemark._sort_keys(stream.content) }}
                ) as _tidemark_variant
            from {{ rows }} as candidates
        ) as variants
    ) as ties
{%- endmacro %}


{#
    The columns of a tombstone for a key that is gone: its last values, at the position that showed it gone.
    `values` has SQL, by name, for the columns that are to differ instead.
#}
{% macro _tombstone(stream, alias, position=none, values=none) %}
    {% set at, selected = values or tidemark._position_values(stream, position, alias), [] %}
    {% for column in stream.columns %}
        {% if column.name in at and column not in stream.key %}
            {% do selected.append(at[column.name] ~ ' as ' ~ column.sql) %}
        {% elif column == stream.deleted %}
            {% do selected.append('true as ' ~ column.sql) %}
        {% elif column.name.startswith('_tidemark_') and column not in stream.identity + stream.place %}
            {% do selected.append(tidemark._literal(none, column.type) ~ ' as ' ~ column.sql) %}
        {% else %}
            {% do selected.append(alias ~ '.' ~ column.sql) %}
        {% endif %}
    {% endfor %}
    {{ return((selected + ['true as _tidemark_deleted']) | join(', ')) }}
{% endmacro %}
