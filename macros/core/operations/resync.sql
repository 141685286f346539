{# Makes the stream's state that of the relation `extract`, which was consistent at `position`. #}
{% macro _resync(stream, signature, extract, position) %}
    {% if stream.cursor and position is none %}
        {% do tidemark._fail(stream.subject, 'resync needs the position at which the extract is consistent.') %}
    {% endif %}
    {% set mode, state = tidemark._mode(stream), tidemark._state(stream) %}
    {% set position = tidemark._typed_position(stream, position, state.checkpoint) if stream.cursor else none %}

    {# A row that lacks a position gets the extract's, if it has the columns that say which part of that is its own. #}
    {% set dividers, missing = stream.dividers | map(attribute='name') | list, [] %}
    {% do tidemark._named_columns('place', dividers, tidemark._columns_of(extract), missing) if dividers %}
    {% set rows = tidemark._stand_in(
        stream, extract, stream.place | reject('in', stream.key + stream.home) | list,
        {} if missing else tidemark._position_values(stream, position, 'given')
    ) %}
    {% set staged = mode.stage(stream, rows, tidemark._window(to=position)) %}
    {% do tidemark._require_consistent(stream, staged, extract, position) %}

    {% set batch = mode.judge_resync(stream, state, staged) %}
    {% set writes = tidemark._publish(
        stream, state, batch, dict(signature, outcome='resynced', explanation='from ' ~ extract)
    ) %}
    {% do tidemark._require_equal_to_extract(tidemark._as_if(stream, state.next_batch, writes), batch) %}
    {% set recorded = tidemark._commit(stream, state, writes) %}
    {{ return(tidemark._conclude(stream, tidemark._summary([recorded]), tidemark._public_fields(recorded))) }}
{% endmacro %}


{% macro _require_consistent(stream, batch, extract, position) %}
    {% set faults %}
        select
            (
                select count(*) from (
                    select 1 as found from {{ batch.staged }} where {{ tidemark._none_null(stream.key) }}
                    group by {{ tidemark._list(stream.key) }} having count(*) > 1
                ) as repeated
            ) as repeated_keys,
            (
                select count(*) from {{ batch.staged }}
                where
                    {{ tidemark._cursor_is(stream, '>', position) if stream.cursor else 'false' }}
                    {%- if stream.home %}
                    or ({{ tidemark._none_null(stream.home) }} and not {{ tidemark._none_null(stream.cursor) }})
                    {%- endif %}
            ) as later_rows
    {% endset %}
    {% set found = tidemark._row(faults) %}
    {% if found.repeated_keys %}
        {% do tidemark._fail(stream.subject, extract ~ ' has ' ~ tidemark._count(found.repeated_keys, 'key')
            ~ ' more than once. A resync takes an extract with one row per key; merge a log with backfill.') %}
    {% elif found.later_rows %}
        {% do tidemark._fail(stream.subject, extract ~ ' has ' ~ tidemark._count(found.later_rows, 'row')
            ~ ' from above position ' ~ tidemark._shown(position) ~ ', so it is not consistent there. '
            ~ 'Give the position at which it was taken.') %}
    {% endif %}
{% endmacro %}


{# Runs before the commit, so readers never see a state that differs from the extract. #}
{% macro _require_equal_to_extract(stream, batch) %}
    {% set judged_fit %}
        not exists (
            select 1 from {{ batch.judged }} as judged
            where judged._tidemark_verdict = 'invalid' and {{ tidemark._match(stream.key, 'judged', 'difference') }}
        )
    {% endset %}
    {% set differences = tidemark._differences(
        stream.key,
        stream.payload,
        expected='select * from ' ~ batch.staged ~ ' where _tidemark_problem is null and not _tidemark_deleted',
        actual='select * from ' ~ stream.table ~ ' as stored where not _tidemark_deleted'
            ~ (' and ' ~ tidemark._is_in_scope(batch.window.scopes[0]) if stream.scope else ''),
        unknown=stream.placeholder
    ) %}
    {% set count = tidemark._value('select count(*) from (' ~ differences ~ ') as difference where ' ~ judged_fit) %}
    {% if count %}
        {% do tidemark._fail(stream.subject, 'after the resync ' ~ tidemark._count(count, 'key')
            ~ ' would differ from the extract, so nothing was changed. '
            ~ 'The table disagrees with its journal: drop it, run the model to restore it, and resync again.') %}
    {% endif %}
{% endmacro %}
