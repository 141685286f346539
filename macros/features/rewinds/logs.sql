{% macro _unread_changes(stream, state, bound) %}
    {% set unread = tidemark._restart_of_partitions(stream, state) if stream.partition
        else tidemark._restart_of_log(stream, state) %}
    {% do tidemark._warn_of_a_stray_position(stream, state) if bound.to is none and not unread %}
    {{ return(unread or (stream.cursor[0].kind == 'text' and tidemark._under_unsorted_text(stream, state))) }}
{% endmacro %}


{#
    Words for how a log has started over, or none. Its newest rows at or below the checkpoint tell: a source that is
    purged, lags or has lost its last rows still shows ones that were read. One row that differs may have been edited,
    so it takes the oldest rows to differ too.
#}
{% macro _restart_of_log(stream, state) %}
    {% set checkpoint = state.checkpoint %}
    {% set newest = tidemark._newest_read(stream, checkpoint) %}
    {% set lately = tidemark._recognised(stream, state, newest, since=state.last_applied or 0) %}
    {% set is_new_logic = (state.old_logic_to or 0) >= (state.last_applied or 1) %}
    {% if lately.same or (lately.found and (is_new_logic or tidemark._recognised(stream, state, newest).same)) %}
        {{ return(none) }}
    {% endif %}

    {% set passed = tidemark._passed_rows(stream, state, tidemark._should_be_read(stream, checkpoint)) %}
    {% set last = tidemark._value(tidemark._pick_position(stream, passed, 'desc'), 'Find the last position passed.') %}
    {% set at_last = last is not none and tidemark._recognised(stream, state, tidemark._window(start=last, to=last)) %}
    {% set behind = 'the checkpoint is ' ~ checkpoint ~ ", but the source's rows at " %}
    {% if not at_last or at_last.same %}
        {{ return(none) }}
    {% elif not at_last.known %}
        {{ return(tidemark._shown(behind ~ last ~ ' were never read')) }}
    {% endif %}

    {% set first = tidemark._value(tidemark._pick_position(stream, passed), 'Find the first.') %}
    {% if first == checkpoint or tidemark._recognised(stream, state, tidemark._window(start=first, to=first)).same %}
        {{ return(none) }}
    {% endif %}
    {{ return(tidemark._shown(behind ~ [first, last] | unique | join(' and ') ~ ' are not the ones that were read')) }}
{% endmacro %}


{# The same steps for all partitions at once. Each leaves fewer `suspects`, a position. #}
{% macro _restart_of_partitions(stream, state) %}
    {% set is_new_logic = (state.old_logic_to or 0) >= (state.last_applied or 1) %}
    {% set left = namespace(suspects=state.checkpoint) %}
    {% for since in [state.last_applied or 0, none] if left.suspects %}
        {% set newest = tidemark._recognised(stream, state, tidemark._newest_read(stream, left.suspects), since) %}
        {% set left.suspects = tidemark._among(left.suspects, newest.found if is_new_logic else newest.same, false) %}
    {% endfor %}

    {% set passed = left.suspects
        and tidemark._passed_rows(stream, state, tidemark._should_be_read(stream, left.suspects)) %}
    {% set last = passed
        and tidemark._value(tidemark._pick_position(stream, passed, 'desc'), 'Find the last positions passed.') %}
    {% set at_last = last and tidemark._recognised(stream, state, tidemark._window(start=last, to=last)) %}
    {% set changed = last and tidemark._among(last, at_last.same, false) %}
    {% if not changed %}
        {{ return(none) }}
    {% endif %}

    {% set unknown = tidemark._among(changed, at_last.known, false) %}
    {% if not unknown %}
        {% set first = tidemark._value(tidemark._pick_position(stream, passed), 'Find the first.') %}
        {% set at_first = tidemark._recognised(stream, state, tidemark._window(start=first, to=first)) %}
        {% set changed = tidemark._among(
            tidemark._among(changed, tidemark._partitions_behind(stream, first, left.suspects)), at_first.same, false
        ) %}
    {% endif %}
    {% set odd = unknown or changed %}
    {{ return(odd and 'the checkpoint is ' ~ tidemark._shown(tidemark._among(state.checkpoint, fromjson(odd) | list))
        ~ ", but the source's rows at " ~ tidemark._shown(odd)
        ~ (' were never read' if unknown else ' are not the ones that were read')) }}
{% endmacro %}


{% macro _newest_read(stream, checkpoint) %}
    {{ return(tidemark._window(start=checkpoint, to=checkpoint) if stream.settings.lookback is none
        else tidemark._window(after=checkpoint, overlap=true, to=checkpoint)) }}
{% endmacro %}


{# A query for the rows in a window that the lookback will not read again, but for erased ones. #}
{% macro _passed_rows(stream, state, window) -%}
    select * from ({{ tidemark._read(stream, window) }}) as source
    where not {{ tidemark._is_erased(stream, 'source') or 'false' }}
    {%- if stream.settings.lookback is not none %}
    and {{ stream.cursor[0].sql }} < {{ tidemark._overlap_start(stream, state.checkpoint) }}
    {%- endif %}
{%- endmacro %}


{#
    Of some rows in a window: how many were `found`, how many are `known` by key and version, and how many of those
    are the `same`. What a model may work out anew in each run, or had no column for, is not compared. `since` keeps
    the search to the newest batches of the journal. With partitions, each figure is the names of those that have any.
#}
{% macro _recognised(stream, state, window, since=none) %}
    {% set rows = tidemark._conformed(stream, tidemark._read(stream, window)) %}
    {% set name = 'probed._tidemark_name, ' if stream.partition else '' %}
    {% set query %}
        with probed as (
            {%- if stream.partition %}
            select * from (
                select named.*, row_number() over (partition by _tidemark_name) as _tidemark_nth
                from (select *, {{ tidemark._partition_name(stream) }} as _tidemark_name from ({{ rows }}) as conformed)
                    as named
            ) as numbered
            where _tidemark_nth <= 1000
            {%- else %}
            select * from ({{ rows }}) as conformed limit 1000
            {%- endif %}
        ),

        matches as (
            select
                {{ name }}entry._tidemark_batch <= {{ state.old_logic_to or 0 }} or (
                    {%- for column in stream.content if not column.is_time %}
                    (
                        {{ tidemark._same([column], 'probed', 'entry') }} or entry.{{ column.sql }} is null
                        {%- if column.kind == 'text' %}
                        or probed.{{ column.sql }} = {{ tidemark._literal(invocation_id) }}
                        {%- endif %}
                    ){{ ' and' if not loop.last }}
                    {%- endfor %}
                ) as is_same
            from probed
            inner join {{ stream.journal }} as entry on {{ tidemark._match(stream.identity, 'probed', 'entry') }}
            {%- if since is not none %}
            where entry._tidemark_batch >= {{ since }}
            {%- elif state.last_set_aside %}

            union all

            select {{ name }}true as is_same
            from probed
            inner join {{ stream.quarantine }} as aside on {{ tidemark._has_identity_of_aside(stream, 'probed') }}
            {%- endif %}
            {%- if since is none and state.horizon and stream.version != stream.cursor %}

            union all

            -- A late version is not kept below a floor. Where the version is the cursor, the last row is never late.
            select {{ name }}true as is_same
            from probed
            inner join ({{ tidemark._floors(stream, tidemark._horizon(stream, state), keys=none) }}) as floor
                on {{ tidemark._match(stream.key, 'floor', 'probed') }}
            where {{ tidemark._version_is(stream, 'floor', '>', 'probed') }}
            {%- endif %}
            {%- if stream.truncates %}

            union all

            select {{ name }}true as is_same
            from probed
            where {{ tidemark._is_truncate(
                stream, 'probed',
                tidemark._recorded_truncates(stream, state, ['stands', 'ended', 'retracted', 'undecided'])
            ) }}
            {%- endif %}
            {{ tidemark._sql('evaluated_once') }}
        )

        {% if stream.partition -%}
        {{ tidemark._json_of_members('select _tidemark_name, max(grade) as _tidemark_member from ('
            ~ "select _tidemark_name, case when is_same then '2' else '1' end as grade from matches "
            ~ "union all select _tidemark_name, '0' from probed) as graded group by _tidemark_name") }}
        {%- else -%}
        select
            (select count(*) from probed) as found,
            count(*) as known,
            count(case when is_same then 1 end) as same
        from matches
        {%- endif %}
    {% endset %}
    {% set figures = tidemark._row(query, 'See that the source still has the rows that were read.') %}
    {% for figure in ['found', 'known', 'same'] if stream.partition %}
        {% set grades = fromjson(figures.object_text or '{}').items() %}
        {% do figures.update({figure: grades | selectattr(1, 'ge', loop.index0) | map('first') | list}) %}
    {% endfor %}
    {{ return(figures) }}
{% endmacro %}


{#
    One row with a far too high number carries the checkpoint off, and nothing new is ever found. So where the last
    batch leapt, an idle run counts whether rows have since come up under it.
#}
{% macro _warn_of_a_stray_position(stream, state) %}
    {% set last_move %}
        select batch, outcome, transform_version, cursor_from, cursor_to, rows_read
        from {{ stream.ledger }}
        where cursor_to is distinct from cursor_from
        order by batch desc
        limit 1
    {% endset %}
    {% set is_numbered = stream.cursor[0].kind in ('integer', 'number') %}
    {% for last in (tidemark._rows(last_move, 'See how far the last batch leapt.') if is_numbered else [])
        if last.outcome in ('published', 'rebuilt') and last.transform_version == stream.settings.transform_version
        and not tidemark._height(stream, last.cursor_to) - tidemark._height(stream, last.cursor_from)
            <= 10 * last.rows_read + 100 %}
        {% set window = tidemark._window(
            after=state.resync_position if last.outcome == 'rebuilt' else last.cursor_from, to=last.cursor_to
        ) %}
        {% set unread = tidemark._value(
            'select count(*) from (' ~ tidemark._passed_rows(stream, state, window) ~ ') as passed',
            'Count the rows under the last batch.'
        ) - last.rows_read %}
        {% do tidemark._warn(stream.subject, 'batch ' ~ last.batch ~ ' moved the checkpoint to '
            ~ tidemark._shown(last.cursor_to) ~ ', and ' ~ tidemark._count(unread, 'row') ~ ' that came later at '
            ~ 'lower positions will never be read. If that position is a stray, mend or filter out its row, and run '
            ~ '`tidemark retract ' ~ stream.name ~ ' --batch ' ~ last.batch ~ '`. If rows commit late, set lookback '
            ~ 'and run once with --full-refresh.') if unread > 0 %}
    {% endfor %}
{% endmacro %}


{# The first column of a numbered position as one number, over all its partitions. It may be NaN. #}
{% macro _height(stream, position) %}
    {% set is_list = stream.cursor | length > 1 %}
    {% set positions = [] if position is none else fromjson(position).values() | list if stream.partition
        else [fromjson(position) if is_list else position] %}
    {{ return((positions | map('first') if is_list else positions) | map('float') | sum) }}
{% endmacro %}


{#
    Text such as '31/01/2024', '0/FFF0' or a UUID does not sort in the order of arrival, so the checkpoint sticks at a
    high one. Unless it is a number or has an ISO date, a run sees if more rows lie under it than were read, and says
    so in words. A changed model may give more rows there, and is left to its full refresh.
#}
{% macro _under_unsorted_text(stream, state) %}
    {% set sorted = '^[0-9]+$|(?<![0-9a-f])(19|20)[0-9]{2}-?[01][0-9]-?[0-3][0-9]' %}
    {% set is_new_logic = (state.old_logic_to or 0) >= (state.last_applied or 1) %}
    {% if is_new_logic or stream.truncates or modules.re.search(sorted, state.checkpoint) %}
        {{ return(none) }}
    {% endif %}
    {% set passed = tidemark._passed_rows(stream, state, tidemark._should_be_read(stream, state.checkpoint)) %}
    {% set query %}
        select (select count(*) from ({{ passed }}) as passed) - coalesce(sum(rows_read), 0)
        from {{ stream.ledger }}
        where batch >= (select coalesce(max(batch), 0) from {{ stream.ledger }} where outcome = 'rebuilt')
    {% endset %}
    {% set unread = tidemark._value(query, 'Count the rows under the checkpoint.') | int %}
    {{ return(unread > 0 and 'the source has at least ' ~ tidemark._count(unread, 'row') ~ ' below the '
        ~ 'checkpoint ' ~ tidemark._shown(state.checkpoint) ~ ' that no run will read. The cursor '
        ~ stream.cursor[0].name ~ ' is text, which sorts by its characters. If new rows can sort lower, cast it to a '
        ~ 'number or time under a new name, and run `tidemark migrate ' ~ stream.name ~ '`') }}
{% endmacro %}
