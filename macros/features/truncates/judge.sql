{#
    A truncate deletes every key of its scope with a lower version. It does so by ordinary tombstones, so that nothing
    that reads the journal need know of it: for each live entry below a truncate, the key has an entry at the next
    truncate up.
#}

{#
    The batch without its truncates in `staged`, and with `truncates`:
      standing     those that stand once it is published
      changes      what the ledger is to record
      is_whole     they bear on keys that the batch lacks
#}
{% macro _with_truncates_apart(stream, state, batch, rules) %}
    {% set earlier, changes, standing = tidemark._truncates(stream, state), {}, {} %}
    {% set is_truncate = tidemark._is_truncate(stream, 'staged') ~ ' and staged._tidemark_problem is null' %}
    {% set rows = 'from ' ~ batch.staged ~ ' as staged where ' %}
    {% set has_any = tidemark._value('select count(*) ' ~ rows ~ is_truncate, 'Count the truncates.') > 0 %}
    {% set read = tidemark._truncates_read(stream, state, batch, is_truncate, rules) if has_any else {} %}

    {% for row in (tidemark._rows(
        'select _tidemark_name from (' ~ tidemark._truncate_rows(stream, earlier) ~ ') as standing where '
            ~ rules.ends_truncate,
        'Find the truncates that end.'
    ) if earlier and rules.ends_truncate else []) if row['_tidemark_name'] not in read %}
        {% do changes.update({row['_tidemark_name']: none}) %}
    {% endfor %}
    {% for name, values in earlier.items() if name not in changes %}
        {% do standing.update({name: values}) %}
    {% endfor %}
    {% for name, values in read.items() if name not in earlier %}
        {% do changes.update({name: values}) %}
        {% do standing.update({name: dict(values, _tidemark_batch=state.next_batch)}) %}
    {% endfor %}

    {{ return(dict(
        batch,
        truncates={'standing': standing, 'changes': changes, 'is_whole': read != {} or changes != {}},
        staged=tidemark._work_table(
            stream.relation, 'keyed', 'select * ' ~ rows ~ 'not (' ~ is_truncate ~ ')', 'Judge the rest by key.'
        ) if has_any else batch.staged
    )) }}
{% endmacro %}


{# The values of the batch's truncates by name, but for those that a person has turned down before. #}
{% macro _truncates_read(stream, state, batch, is_truncate, rules) %}
    {% set columns = tidemark._truncate_columns(stream) %}
    {% set read_to = state.hold.held_to if rules.is_rebuild and state.hold else state.checkpoint %}
    {% set rows %}
        select * from {{ batch.staged }} as staged
        where
            {{ is_truncate }}
            {%- if read_to is not none and (rules.is_rebuild or batch.window.overlap) %}
            {%- set retracted = tidemark._truncates(
                stream, state, ['retracted', 'undecided'] if rules.is_rebuild else ['retracted']
            ) %}
            and not ({{ tidemark._cursor_is(stream, '<=', read_to, 'staged') }} and (
                {{ tidemark._is_truncate(stream, 'staged', retracted) }}
                or exists (
                    select 1 from ({{ tidemark._rejected_truncates(stream) }}) as rejected
                    where {{ tidemark._match(stream.version + stream.place, 'rejected', 'staged') }}
                )
            ))
            {%- endif %}
    {% endset %}
    {% set identity = tidemark._truncate_identity(stream) %}
    {% set selected = [tidemark._position_text(identity) ~ ' as name'] %}
    {% for column in columns %}
        {% do selected.append(tidemark._as_text(column) ~ ' as value_' ~ loop.index) %}
    {% endfor %}

    {% set read = {} %}
    {% for row in tidemark._rows(
        tidemark._highest(rows, identity, stream.place, selected | join(', ')), 'Read them.'
    ) %}
        {% set values = {} %}
        {% for column in columns %}
            {% do values.update({column.name | lower: row['value_' ~ loop.index]}) %}
        {% endfor %}
        {% do read.update({row.name: values}) %}
    {% endfor %}
    {{ return(read) }}
{% endmacro %}


{% macro _rejected_truncates(stream) -%}
    select * from {{ stream.quarantine }} as held
    where
        {{ tidemark._is_truncate(stream, 'held') }}
        and _tidemark_batch in (select refers_to from {{ stream.ledger }} where decision = 'reject')
{%- endmacro %}


{# The judged batch with the tombstones that truncates imply, in the place of the rows that they outrank. #}
{% macro _with_truncated_keys(stream, state, batch, rules) %}
    {% set standing, key = batch.truncates.standing, stream.key %}
    {% do tidemark._require_ordered_truncates(stream, batch) if standing %}
    {% set implied = standing and tidemark._implied_tombstones(
        stream, standing, batch.truncates.is_whole, batch.judged, rules.get('spared')
    ) %}
    {% if not implied %}
        {{ return(batch) }}
    {% endif %}

    {% set earlier = 'select * from (' ~ tidemark._truncate_rows(stream, standing) ~ ') as standing '
        ~ 'where _tidemark_batch < ' ~ state.next_batch %}
    {% set query %}
        with compared as (
            select
                implied.*,
                coalesce(not stored._tidemark_deleted, false) as _tidemark_was_live,
                coalesce({{ tidemark._version_is(stream, 'implied', '<', 'stored') }}, false) as _tidemark_is_below,
                coalesce({{ tidemark._version_is(stream, 'implied', '<', 'judged') }}, false) or row_number() over (
                    partition by {{ tidemark._list(key, 'implied') }}
                    order by {{ tidemark._list(stream.version, 'implied', ' desc') }}
                ) > 1 as _tidemark_is_outranked
            from {{ implied.table }} as implied
            left join {{ stream.table }} as stored on {{ tidemark._match(key, 'implied', 'stored') }}
            left join {{ batch.judged }} as judged
                on {{ tidemark._match(key, 'implied', 'judged') }} and judged._tidemark_effect is not null
        )

        select
            {{ tidemark._list(stream.row, 'judged') }},
            case
                when judged._tidemark_verdict = 'applied' and earlier._tidemark_name is not null
                    then '{{ rules.late_verdict }}'
                else judged._tidemark_verdict
            end as _tidemark_verdict,
            judged._tidemark_problem,
            case when winner._tidemark_deleted is null then judged._tidemark_effect end as _tidemark_effect,
            judged._tidemark_valid_from,
            judged._tidemark_is_known,
            judged._tidemark_stands
        from {{ batch.judged }} as judged
        left join (select * from compared where not _tidemark_is_below and not _tidemark_is_outranked) as winner
            on {{ tidemark._match(key, 'judged', 'winner') }}
        left join (
            {{ tidemark._highest_truncates(stream, earlier) }}
        ) as earlier on not judged._tidemark_deleted and {{ tidemark._truncates_row(stream, 'earlier', 'judged') }}

        union all

        select
            {{ tidemark._list(stream.row) }},
            case
                when {{ rules.is_correction or 'false' }} then 'corrected'
                when _tidemark_is_below then '{{ rules.late_verdict }}'
                else 'applied'
            end,
            null,
            case when not _tidemark_is_below and not _tidemark_is_outranked then {{ tidemark._effect() }} end,
            _tidemark_valid_from,
            false,
            true
        from compared
    {% endset %}
    {{ return(tidemark._with_verdicts(stream, batch, query, 'cut_' ~ local_md5(batch.judged | string)[:8])) }}
{% endmacro %}


{# A truncate ranks versions across keys, so text must sort rightly there too. #}
{% macro _require_ordered_truncates(stream, batch) %}
    {% set columns = tidemark._list(tidemark._truncate_identity(stream)) %}
    {% set rows %}
        select {{ columns }} from ({{ tidemark._truncate_rows(stream, batch.truncates.standing) }}) as standing
        union all
        select {{ columns }} from {{ batch.judged }} where _tidemark_problem is null
        {%- if batch.truncates.is_whole %}
        union all
        select {{ columns }} from {{ stream.table }} as stored where not _tidemark_deleted
        {%- endif %}
    {% endset %}
    {% do tidemark._require_ordered_texts(stream, rows, tidemark._truncate_scope(stream)) %}
{% endmacro %}


{#
    The tombstones that `truncates` imply and the journal lacks, as a work `table` and its number of `rows`; or none.
    They are those for what a `judged` table accepts, and if `is_whole`, for all of the journal; but not for the keys
    in the relation `spared`.
#}
{% macro _implied_tombstones(stream, truncates, is_whole, judged=none, spared=none) %}
    {% set row, scope = tidemark._list(stream.row), tidemark._truncate_scope(stream) %}
    {% set in_order = ('partition by ' ~ tidemark._list(scope) ~ ' ' if scope else '')
        ~ 'order by ' ~ tidemark._list(stream.version) %}
    {% set entries = '(' ~ tidemark._entries(stream) ~ ')' %}
    {% set accepted = '(select * from ' ~ judged ~ ' where ' ~ tidemark._is_accepted() ~ ')' if judged else none %}
    {% set values, previous = {stream.truncates.name: 'true'}, [] %}
    {% for column in tidemark._truncate_columns(stream) %}
        {% do values.update({column.name: 'next_up.' ~ column.sql}) %}
    {% endfor %}

    {% set query %}
        with truncates as (
            select
                standing.*,
                {%- for column in stream.version %}
                {%- do previous.append('next_up._tidemark_previous_' ~ loop.index) %}
                lag({{ column.sql }}) over ({{ in_order }}) as _tidemark_previous_{{ loop.index }}
                {{- ',' if not loop.last }}
                {%- endfor %}
            from ({{ tidemark._truncate_rows(stream, truncates) }}) as standing
        ),

        versions as (
            {%- for rows in [accepted, is_whole and entries] | select %}
            select {{ row }}, {{ 'true' if rows == accepted else 'false' }} as _tidemark_is_new
            from {{ rows }} as known
            where not _tidemark_deleted{{ ' and not ' ~ tidemark._is_among(stream.key, spared, 'known') if spared }}
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ),

        implied as (
            select
                {{ tidemark._tombstone(stream, 'entry', values=values) }},
                {{ tidemark._as_utc(stream.valid_from, 'next_up') if stream.valid_from
                    else tidemark._cast('null', 'timestamp') }} as _tidemark_valid_from,
                row_number() over (
                    partition by {{ tidemark._list(stream.key, 'entry') }}, next_up._tidemark_name
                    order by {{ tidemark._list(stream.version, 'entry', ' desc') }}, entry._tidemark_is_new desc
                ) as _tidemark_rank
            from versions as entry
            inner join truncates as next_up on {{ tidemark._truncates_row(stream, 'next_up', 'entry') }}
                and coalesce({{ tidemark._compare(
                    tidemark._expressions(stream.version, 'entry'), '>=', previous
                ) }}, true)
        )

        select {{ row }}, _tidemark_valid_from
        from implied
        where
            _tidemark_rank = 1
            {%- for rows in [accepted, entries] | select %}
            and not {{ tidemark._is_among(stream.identity, rows, 'implied') }}
            {%- endfor %}
    {% endset %}
    {% set table = tidemark._work_table(stream.relation, 'implied', query, 'Find the keys that a truncate deletes.') %}
    {% set count = tidemark._value('select count(*) from ' ~ table, 'Count them.') %}
    {{ return({'table': table, 'rows': count} if count else none) }}
{% endmacro %}


{#
    What retracting the ledger row `published` does: its `writes` to the journal, and `fields` for the ledger. Its
    truncates take their tombstones along, whichever batch wrote those. The other truncates may then need new ones.
#}
{% macro _withdrawal_of_batch(stream, state, published) %}
    {% set truncates = tidemark._truncates(stream, state) %}
    {% set own, ended = tidemark._truncates_of_batch(truncates, published.batch), {} %}
    {% set withdrawal = tidemark._withdrawal(stream, state, '_tidemark_batch = ' ~ published.batch
        ~ (' or ' ~ tidemark._is_truncate(stream, 'entry', own) if own else '')) %}
    {% set standing = {} %}
    {% for name, values in truncates.items() %}
        {% do ended.update({name: none}) if name in own else standing.update({name: values}) %}
    {% endfor %}

    {% set implied = standing
        and tidemark._implied_tombstones(tidemark._as_if(stream, state.next_batch, [withdrawal]), standing, true) %}
    {% set added = implied.rows if implied else 0 %}
    {{ return({
        'writes': [withdrawal] + ([tidemark._journal_entries(stream, state, {
            'judged': "(select *, 'applied' as _tidemark_verdict from " ~ implied.table ~ ') as implied',
            'extract': none,
        })] if implied else []),
        'fields': {
            'rows_retracted': withdrawal.entries, 'rows_read': added, 'rows_applied': added,
            '_truncates': tidemark._json(ended) if ended else none,
        },
    }) }}
{% endmacro %}


{# A query for `truncates` as conformed rows, NULL in the columns that they do not keep. #}
{% macro _truncates_as_rows(stream, truncates) -%}
    {%- set kept = tidemark._truncate_columns(stream) -%}
    select
        {%- for column in stream.columns %}
        {{ column.sql if column in kept else 'true' if column == stream.truncates
            else tidemark._literal(none, column.type) }} as {{ column.sql }},
        {%- endfor %}
        true as _tidemark_deleted,
        {{ tidemark._cast('null', 'text') }} as _tidemark_problem
    from ({{ tidemark._truncate_rows(stream, truncates) }}) as standing
{%- endmacro %}
