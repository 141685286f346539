{# Most rows of an extract are as they were. Those are only counted, and the rest are judged. No key is in both. #}
{% macro _judge_extract(stream, state, batch) %}
    {% set batch = tidemark._through('before_judging', stream, state, {}, batch) %}
    {% if not state.last_applied %}
        {{ return(tidemark._with_extract_verdicts(stream, state, batch)) }}
    {% endif %}
    {% set stream = tidemark._narrowed(stream, batch) %}
    {% set marked %}
        select
            staged.*,
            staged._tidemark_problem is not null or {{ tidemark._none_null(stream.key, 'repeated') }}
                as _tidemark_is_suspect
        from {{ batch.staged }} as staged
        left join ({{ tidemark._repeated_keys(stream, batch.staged) }}) as repeated
            on {{ tidemark._match(stream.key, 'staged', 'repeated') }}
    {% endset %}
    {% set query %}
        select {{ tidemark._list(stream.row, 'staged') }}, staged._tidemark_problem
        from {{ tidemark._apart(marked) }} as staged
        left join {{ stream.table }} as stored on {{ tidemark._match(stream.key, 'staged', 'stored') }}
        where staged._tidemark_is_suspect or not {{ tidemark._same(stream.content, 'staged', 'stored') }}
    {% endset %}
    {% set changed = tidemark._work_table(
        stream.relation, 'changed', query, 'Leave out the rows that are as they were.'
    ) %}
    {% set rest = tidemark._value('select count(*) from ' ~ changed, 'Count the rest.') %}
    {{ return(tidemark._with_extract_verdicts(
        stream, state, dict(batch, changed=changed, unchanged_rows=batch.extract.rows - batch.dropped_rows - rest)
    )) }}
{% endmacro %}


{# The stream with only the stored rows that a small, partial batch bears on, so that its table is scanned once. #}
{% macro _narrowed(stream, batch) %}
    {% if not batch.window.scopes or batch.extract.rows > 100000 %}
        {{ return(stream) }}
    {% endif %}
    {% set key = tidemark._list(stream.key) %}
    {% set keys = '(select ' ~ key ~ ' from ' ~ batch.staged ~ ' union distinct select ' ~ key ~ ' from '
        ~ batch.extract.in_scope ~ ')' %}
    {{ return(dict(stream, table=tidemark._work_table(
        stream.relation,
        'narrowed',
        'select * from ' ~ stream.table ~ ' as stored where ' ~ tidemark._is_among(stream.key, keys, 'stored'),
        'Fetch the stored rows that the batch bears on.'
    ))) }}
{% endmacro %}


{# Judges every row, and not only those that differ from the table. #}
{% macro _judge_whole_extract(stream, state, batch, accepted='applied') %}
    {% set batch = tidemark._through('before_judging', stream, state, {}, batch) %}
    {{ return(tidemark._with_extract_verdicts(stream, state, batch, accepted)) }}
{% endmacro %}


{# Gives each of the batch's `changed` rows a verdict, `accepted` if it differs, and each absent key a tombstone. #}
{% macro _with_extract_verdicts(stream, state, batch, accepted='applied') %}
    {% set row = tidemark._list(stream.row) %}
    {% set valid = 'from ' ~ batch.changed ~ ' as staged where _tidemark_problem is null' %}
    {% set is_repeated = tidemark._is_among(stream.key, 'repeated', 'staged') %}
    {% set query %}
        with repeated as (
            {{ tidemark._repeated_keys(stream, batch.changed ~ ' where _tidemark_problem is null') }}
        ),

        -- All rows of an extract share a position, so where a key's rows differ none stands.
        turns as (
            select {{ row }}, _tidemark_problem, 'first' as _tidemark_turn
            from {{ batch.changed }}
            where _tidemark_problem is not null

            union all

            select {{ row }}, _tidemark_problem, 'first' as _tidemark_turn
            {{ valid }} and not {{ is_repeated }}

            union all

            select {{ row }}, _tidemark_problem, _tidemark_turn
            from ({{ tidemark._with_turns(stream, '(select * ' ~ valid ~ ' and ' ~ is_repeated ~ ')') }}) as in_turn
        ),

        verdicts as (
            select
                staged.*,
                coalesce(not stored._tidemark_deleted, false) as _tidemark_was_live,
                case
                    when staged._tidemark_problem is not null then 'invalid'
                    when staged._tidemark_turn = 'conflict' then 'conflict'
                    when staged._tidemark_turn = 'repeat' then 'duplicate'
                    when staged._tidemark_deleted and stored._tidemark_deleted then 'duplicate'
                    when {{ tidemark._same(stream.content, 'staged', 'stored') }} then 'duplicate'
                    else '{{ accepted }}'
                end as _tidemark_verdict
            from {{ tidemark._through('fill_extract', stream, state, batch, 'turns') }} as staged
            left join {{ tidemark._states(stream, batch.changed) }} as stored
                on {{ tidemark._match(stream.key, 'staged', 'stored') }}
        )

        select
            {{ row }},
            _tidemark_verdict,
            _tidemark_problem,
            case when _tidemark_verdict = '{{ accepted }}' then {{ tidemark._effect() }} end as _tidemark_effect,
            {{ tidemark._as_utc(stream.valid_from) if stream.valid_from else tidemark._cast('null', 'timestamp') }}
                as _tidemark_valid_from,
            {{ 'false as ' if not state.last_set_aside }}_tidemark_is_known
        from {{ tidemark._known_from_quarantine(stream, 'verdicts') ~ ' as ' if state.last_set_aside }}verdicts
        {#- An unreadable row may be any key's, so none can be called absent. #}
        {%- if not batch.extract.unreadable %}

        union all

        select
            {{ tidemark._tombstone(stream, 'stored', batch.window.at or batch.window.to) }},
            '{{ accepted }}' as _tidemark_verdict,
            null as _tidemark_problem,
            'delete' as _tidemark_effect,
            null as _tidemark_valid_from,
            false as _tidemark_is_known
        from {{ stream.table }} as stored
        where
            not stored._tidemark_deleted and not {{ tidemark._is_among(stream.key, batch.staged, 'stored') }}
            {%- if batch.extract.in_scope %}
            and {{ tidemark._is_among(stream.key, batch.extract.absent or batch.extract.in_scope, 'stored') }}
            {%- endif %}
        {%- endif %}
    {% endset %}
    {{ return(tidemark._with_verdicts(stream, batch, query)) }}
{% endmacro %}


{# A subquery of the rows of `verdicts`, each with whether it is a bad one that _tidemark_is_known from before. #}
{% macro _known_from_quarantine(stream, verdicts) -%}
    {%- set quarantined = tidemark._each_once(
        'select * from ' ~ stream.quarantine ~ " where _tidemark_reason <> 'held'", stream.identity, stream.content,
        preferred='_tidemark_problem is not null'
    ) -%}
    (
        select judged.*, aside._tidemark_batch is not null as _tidemark_is_known
        from {{ tidemark._apart('select * from ' ~ verdicts) }} as judged
        left join ({{ quarantined }}) as aside
            on
                judged._tidemark_verdict in ('invalid', 'conflict')
                and {{ tidemark._is_set_aside_row(stream, {}, 'judged') }}
    )
{%- endmacro %}
