{# Judges a run's batch. If rows that it read again conflict only in columns added since, they fill those in. #}
{% macro _judge_run_of_changes(stream, state, batch) %}
    {% set judged = tidemark._judge_changes(stream, state, batch) %}
    {% set may_have_grown = stream.node.config.on_schema_change in ('append_new_columns', 'sync_all_columns') %}
    {% set fills = may_have_grown and batch.window.overlap and judged.counts.rows_quarantined
        and tidemark._fills_new_columns(stream, judged) %}
    {{ return(tidemark._judge_changes(stream, state, batch, {
        'may_correct': '((' ~ tidemark._is_under_new_logic(stream, state) ~ ') or (' ~ fills ~ '))',
    }) if fills else judged) }}
{% endmacro %}


{% macro _is_under_new_logic(stream, state) -%}
    entry._tidemark_batch <= {{ state.old_logic_to or 0 }} and {{ tidemark._same(stream.place, 'offered', 'entry') }}
{%- endmacro %}


{#
    Judges a batch of changes. Its table `judged` also has _tidemark_stands: the row is, or was already, in the journal.
    A rebuild, a resync and a backfill each change some of the rules of a run:
      may_correct      a condition: the row `offered` may replace `entry`, which has its key and version
      is_correction    a condition: the row `compared` is new to the journal, and is a correction all the same
      late_verdict     for a version below the stored one
      stays_home       a condition: the row `stored` keeps its key in its `home`, wherever the batch has that
      replaces         a condition: what was read at the place of `standing` counts only if the batch has it again
      is_resync        the batch is the whole state
      is_rebuild       all that was read is being read again, so quarantined rows get another chance
#}
{% macro _judge_changes(stream, state, batch, rules={}) %}
    {% set rules = dict({
        'may_correct': tidemark._is_under_new_logic(stream, state),
        'is_correction': none,
        'late_verdict': 'stale',
        'stays_home': 'true',
        'replaces': none,
        'is_resync': false,
        'is_rebuild': false,
    }, **rules) %}
    {% set batch = tidemark._through('before_judging', stream, state, rules, batch) %}
    {% do tidemark._require_ordered_versions(stream, batch.staged)
        if stream.version | selectattr('kind', 'equalto', 'text') | list %}
    {% set verdicts = tidemark._change_verdicts(stream, state, batch, rules) %}
    {{ return(tidemark._through(
        'after_judging', stream, state, rules, tidemark._with_verdicts(stream, dict(batch, has_versions=true), verdicts)
    )) }}
{% endmacro %}


{% macro _change_verdicts(stream, state, batch, rules) %}
    {% set has_set_aside = state.last_set_aside and (rules.is_rebuild or batch.window.overlap) %}
    {% set unstamped = tidemark._unstamped(stream, state, batch.changed) if has_set_aside else none %}

    {% set query %}
        with
        {%- if has_set_aside %}
        set_aside as (
            {{ tidemark._set_aside_matches(stream, unstamped, state, batch.changed, rules.is_rebuild) }}
        ),
        {%- endif %}

        compared as (
            {{ tidemark._compared_with_table(stream, batch.changed, has_set_aside) }}
        ),
        {%- if stream.home %}

        strays as (
            {{ stream.positions.strays(stream, batch.changed, rules.stays_home) }}
        ),
        {%- endif %}

        seen as (
            {{ tidemark._compared_with_journal(stream, batch.changed, rules) }}
        ),

        turns as (
            {{ tidemark._compared_within_batch(stream, batch.changed, has_set_aside) }}
        ),

        verdicts as (
            {{ tidemark._verdicts_on_changes(stream, rules) }}
        )

        select
            {{ tidemark._list(stream.row) }},
            _tidemark_verdict,
            _tidemark_problem,
            case
                when {{ tidemark._is_accepted() }} and not _tidemark_is_outranked and not _tidemark_is_below
                    then {{ tidemark._effect() }}
            end as _tidemark_effect,
            coalesce(
                {{ tidemark._as_utc(stream.valid_from) if stream.valid_from else 'null' }}, _tidemark_seen_valid_from
            ) as _tidemark_valid_from,
            false as _tidemark_is_known,
            {{ tidemark._is_accepted() }} or _tidemark_is_seen as _tidemark_stands
        from verdicts
    {% endset %}
    {{ return(query) }}
{% endmacro %}


{# Each staged row, with how it stands to its key's stored row, and whether it was set aside before. #}
{% macro _compared_with_table(stream, staged, has_set_aside) -%}
    select
        staged._tidemark_row,
        {{ tidemark._list(stream.row, 'staged') }},
        staged._tidemark_problem,
        coalesce(not stored._tidemark_deleted, false) as _tidemark_was_live,
        coalesce({{ tidemark._version_is(stream, 'staged', '<', 'stored') }}, false) as _tidemark_is_below,
        coalesce({{ tidemark._match(stream.version, 'staged', 'stored') }}, false) as _tidemark_is_level,
        {{ 'set_aside._tidemark_row is not null' if has_set_aside else 'false' }} as _tidemark_is_known,
        {{ 'coalesce(set_aside._tidemark_stays_out, false)' if has_set_aside else 'false' }} as _tidemark_stays_out
    from {{ staged }} as staged
    left join {{ tidemark._states(stream, staged) }} as stored on {{ tidemark._match(stream.key, 'staged', 'stored') }}
    {%- if has_set_aside %}
    left join set_aside on staged._tidemark_row = set_aside._tidemark_row
    {%- endif %}
{%- endmacro %}


{# For each valid row whose key and version the journal has: whether it is the same, and may correct it. #}
{% macro _compared_with_journal(stream, staged, rules) -%}
    {%- set engine = tidemark._engine() -%}
    {%- set stream = tidemark._with_journal_of(stream, tidemark._possible_repeats(stream, staged))
        if engine.narrowed and not rules.is_rebuild else stream -%}
    {#- Only a version at or below the stored one can be in the journal, unless one waits there for a value. -#}
    {%- set offered = '(select * from ' ~ (
        staged ~ ' where' if stream.inherited or engine.repeats_ctes
        else 'compared where (_tidemark_is_below or _tidemark_is_level) and'
    ) ~ ' _tidemark_problem is null)' -%}
    {#- A tombstone that is only implied gives way to a row of its own version. -#}
    {%- set is_implied = tidemark._any('is_implied', stream, 'entry') -%}
    {%- set pairs -%}
        select
            offered._tidemark_row,
            {{ tidemark._list(stream.identity, 'entry') }},
            entry._tidemark_batch,
            entry._tidemark_valid_from,
            {{ tidemark._same(stream.content, 'offered', 'entry') }}
                {{- ' and not ' ~ is_implied if is_implied }} as _tidemark_is_same,
            {{ rules.may_correct }}{{ ' or ' ~ is_implied if is_implied }} as _tidemark_may_correct
        from {{ stream.journal }} as entry
        {%- if engine.probes_by_column and not rules.is_rebuild %}
        inner join (
            -- A late version is seldom a repeat, and then the journal's other columns are not read.
            select distinct late._tidemark_row, {{ tidemark._list(stream.identity, 'late') }}
            from {{ offered }} as late
            inner join {{ stream.journal }} as known on {{ tidemark._match(stream.identity, 'late', 'known') }}
        ) as repeats on {{ tidemark._match(stream.identity, 'repeats', 'entry') }}
        inner join {{ offered }} as offered on repeats._tidemark_row = offered._tidemark_row
        {%- else %}
        inner join {{ offered }} as offered on {{ tidemark._match(stream.identity, 'offered', 'entry') }}
        {%- endif %}
        where entry._tidemark_withdraws is null
    {%- endset -%}
    {%- set standing -%}
        select * from {{ tidemark._apart(pairs) }} as entry
        where not exists (select 1 from {{ stream.journal }} as withdrawal where {{ tidemark._withdraws(stream) }})
    {%- endset -%}
    {{ tidemark._highest(
        standing,
        [tidemark._column('_tidemark_row', 'integer')],
        stream.order[-1:],
        '_tidemark_row, _tidemark_valid_from, _tidemark_is_same, _tidemark_may_correct'
    ) }}
{%- endmacro %}


{# A query for the staged rows that the journal can have already. #}
{% macro _possible_repeats(stream, staged) -%}
    select staged.* from {{ staged }} as staged
    {%- if not stream.inherited %}
    inner join {{ tidemark._states(stream) }} as stored on {{ tidemark._match(stream.key, 'staged', 'stored') }}
    where {{ tidemark._version_is(stream, 'staged', '<=', 'stored') }}
    {%- endif %}
{%- endmacro %}


{# For the valid rows that share a key: each one's turn, and whether a higher version has a first turn. #}
{% macro _compared_within_batch(stream, staged, has_set_aside) -%}
    {%- set repeated = '(' ~ tidemark._repeated_keys(stream, staged) ~ ')' -%}
    {%- set sharing -%}
        (
            select * from {{ 'compared' if has_set_aside else staged }} as offered
            where
                _tidemark_problem is null{{ ' and not _tidemark_stays_out' if has_set_aside }}
                and {{ tidemark._is_among(stream.key, repeated, 'offered') }}
                {%- if stream.home %}
                and not exists (select 1 from strays where strays._tidemark_row = offered._tidemark_row)
                {%- endif %}
        )
    {%- endset -%}
    select
        _tidemark_row,
        _tidemark_turn,
        count(case when _tidemark_turn = 'first' then 1 end) over (
            partition by {{ tidemark._list(stream.key) }} order by {{ tidemark._list(stream.version, suffix=' desc') }}
        ) > 1 as _tidemark_is_outranked
    from ({{ tidemark._with_turns(stream, sharing, stream.place, ['_tidemark_row']) }}) as in_turn
{%- endmacro %}


{% macro _verdicts_on_changes(stream, rules) -%}
    select
        compared.*,
        seen._tidemark_valid_from as _tidemark_seen_valid_from,
        coalesce(seen._tidemark_is_same, false) as _tidemark_is_seen,
        coalesce(turns._tidemark_is_outranked, false) as _tidemark_is_outranked,
        case
            when seen._tidemark_is_same or compared._tidemark_stays_out then 'duplicate'
            when compared._tidemark_problem is not null
                then case when compared._tidemark_is_known then 'duplicate' else 'invalid' end
            when not seen._tidemark_may_correct or turns._tidemark_turn = 'conflict'
                {{- ' or strays._tidemark_row is not null' if stream.home }}
                then case when compared._tidemark_is_known then 'duplicate' else 'conflict' end
            when turns._tidemark_turn = 'repeat' then 'duplicate'
            when seen._tidemark_may_correct{{ ' or ' ~ rules.is_correction if rules.is_correction }} then 'corrected'
            when compared._tidemark_is_below then '{{ rules.late_verdict }}'
            else 'applied'
        end as _tidemark_verdict
    from compared
    left join seen on compared._tidemark_row = seen._tidemark_row
    left join turns on compared._tidemark_row = turns._tidemark_row
    {%- if stream.home %}
    left join strays on compared._tidemark_row = strays._tidemark_row
    {%- endif %}
{%- endmacro %}
