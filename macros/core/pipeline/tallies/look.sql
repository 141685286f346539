{#
    A look at a plain table compares it with its tally, to find the groups that have changed. It reads the recent rows:
    those past the checkpoint, and those of the last batch and the last hour. It reads all rows of a small table, of one
    that has been disturbed, and once in `audit`. Its facts are:
      run, base             its number, and that of the last look that stored every group
      cursor, groups, columns, code       what the tally was made by
      checkpoint, mark      the highest position, and the lowest that is recent
      next_mark, next_at    the checkpoint at some time, which becomes the mark an hour later
      rows, settled, lost   how many rows there are, how many of those lie before the mark, and how many were purged
      audited_at            when all rows were last read. What oldest.sql remembers is as of then
    `since` is the run that the follower has committed, or none. Besides its facts, a look returns:
      changed, changes      a query for the changed groups, as `grouped`, and their number
      purges                how many groups have just lost rows to a purge
      before, obstacle      the look that it went on from; or else why the changes cannot be told, as a clause
#}
{% macro _look(owner, input, since, audit, reads_all=false, starts_over=false) %}
    {% set kept, small = tidemark._stored_look(input, since), 100000 %}
    {% set made_by = {
        'code': input.code,
        'cursor': [input.cursor.name, input.cursor.kind],
        'groups': input.groups + input.typed | map(attribute='kind') | list,
        'columns': local_md5(tidemark._list(input.columns) ~ input.columns | map(attribute='type') | join),
    } %}
    {% set last = kept if kept and not starts_over and kept.cursor == made_by.cursor else none %}
    {% do tidemark._require_whole_table(input, kept, 'its cursor has changed') if kept and not (starts_over or last) %}
    {% set goes_on = last and last.run == since and last.groups == made_by.groups %}
    {% set is_alike = goes_on and last.columns == made_by.columns and last.get('code') == input.code %}

    {% set is_small = not last or last.rows <= small %}
    {% set glance = tidemark._glance(input, last if is_alike and not reads_all else none, audit) %}
    {% set is_due = audit and not is_small
        and glance.now >= tidemark._later(last.audited_at, tidemark._seconds(audit)) %}
    {% set is_whole = is_due or (audit and is_small) or not glance.is_undisturbed %}
    {% set run = [kept.run if kept else 0, since if since is integer else 0] | max + 1 %}
    {% set look = dict(last or {'lost': 0}, run=run, **made_by) %}
    {% if is_whole %}
        {% do look.update(dict(tidemark._oldest_rows(input), base=look.run, audited_at=glance.now)) %}
    {% endif %}
    {% if is_whole and is_small %}
        {% set mark = tidemark._position_of_newest(input, small) %}
        {% do look.update({'mark': mark, 'next_mark': mark, 'next_at': glance.now}) %}
    {% elif last.checkpoint != last.next_mark and glance.now >= tidemark._later(last.next_at, 3600) %}
        {% do look.update({'mark': last.next_mark, 'next_mark': last.checkpoint, 'next_at': glance.now}) %}
    {% endif %}

    {% set name = local_md5(input.key)[:8] %}
    {% set purge = tidemark._purge(input, last, look) if last and is_whole else none %}
    {% set tally = tidemark._work_table(
        owner, 'tally_' ~ name, tidemark._tally(input, none if is_whole else last.mark, look.mark), 'Tally the rows.'
    ) %}
    {% do tidemark._require_only_oldest_gone(input, purge, last, tally) if purge and purge.left %}
    {% set comparison = tidemark._compared_tallies(input, tally, last, look, is_whole, purge and purge.lost_a_row) %}
    {% set compared = tidemark._work_table(owner, 'compared_' ~ name, comparison, 'Compare them.') %}
    {% set found = tidemark._row(tidemark._totals_of_look(input, tally, compared), 'Count the changed groups.') %}
    {% set result = {
        'changed': 'select grouped from ' ~ compared ~ ' where is_changed', 'changes': found.changes,
        'purges': found.purges, 'before': last if goes_on else none,
        'obstacle': none if goes_on else 'it has no tally of ' ~ input.name ~ ' by these groups',
    } %}
    {% if is_alike and not (found.changes or found.purges or is_due) %}
        {{ return(dict(last, **result)) }}
    {% endif %}

    {% set settled = found.settled + (0 if is_whole else last.settled) %}
    {% do look.update({
        'settled': settled, 'rows': settled + found.recent, 'lost': found.lost if is_whole else last.lost,
        'checkpoint': found.newest if found.newest is not none else look.mark,
        'twins': tidemark._twins(input, look) if is_whole else last.twins,
    }) %}
    {% do tidemark._store_look(input, kept, look, tidemark._rows_of_look(input, tally, compared, is_whole)) %}
    {{ return(dict(look, **result)) }}
{% endmacro %}


{# The time `now`, and whether the rows before the `last` look's mark seem undisturbed, by tests that cost little. #}
{% macro _glance(input, last, audit) %}
    {% set query %}
        select
            {{ tidemark._time_text(tidemark._sql('clock')) }} as now,
            {{ tidemark._has_oldest_row(input, last.oldest[0]) if last and last.oldest else 'false' }}
            {%- if last and last.mark is not none and audit and tidemark._engine().counts_quickly %}
            and {{ last.settled | int }} = (
                select count(*) from {{ input.relation }}
                where {{ input.cursor.sql }} < {{ tidemark._literal(last.mark, input.cursor.type) }}
            )
            {%- endif %} as is_undisturbed
    {% endset %}
    {{ return(tidemark._row(query, 'Glance at the older rows.')) }}
{% endmacro %}


{#
    A query with a row for each group in the new `tally` or the stored one. A group that `shrank` in a purge has no
    checksum to go by, nor has a purged one once the table's columns have changed. Only new rows show a change there.
    After an edit to a model above, what looks like a purge may be a new filter, so it counts as a change too.
#}
{% macro _compared_tallies(input, tally, last, look, is_whole, was_purged) -%}
    {%- set type = input.cursor.type -%}
    with sides as (
        select
            grouped, true as is_new, row_count, checksum, first_position, last_position,
            0 as lost_rows, 0 as was_purged
        from {{ tally }}
        {%- if last %}
        union all
        select
            grouped, false, row_count, -checksum,
            {{ tidemark._from_text('first_position', type) }}, {{ tidemark._from_text('last_position', type) }},
            lost_rows, case when row_count > 0 and {{ was_purged or 'false' }} then 1 else 0 end
        from ({{ tidemark._stored_tally(input, last, 'true' if is_whole else 'is_recent') }}) as stored
        {%- endif %}
    ),

    paired as (
        select
            grouped,
            sum(case when is_new then -row_count else row_count end) as fewer,
            sum(checksum) <> 0 as differs,
            sum(lost_rows) as lost_before,
            max(was_purged) = 1 as was_purged,
            min(case when not is_new then first_position end) as first_before,
            min(case when is_new then first_position end) as first_now,
            max(case when is_new then last_position end) > max(case when not is_new then last_position end) as has_later
        from sides
        group by grouped
    ),

    judged as (
        select
            paired.*,
            was_purged{{ ' or (lost_before > 0 and fewer > 0)' if was_purged }} as shrank,
            coalesce(lost_before + fewer <= 0 and first_now <= first_before, false) as is_restored
        from paired
    )

    select
        grouped,
        shrank,
        case
            when shrank then fewer <= 0 or coalesce(has_later, false)
                {{- ' or true' if last and last.get('code') != look.code }}
            {%- if last and last.columns != look.columns %}
            when lost_before > 0 then fewer <> 0
            {%- endif %}
            else differs or fewer <> 0
        end as is_changed,
        {{ tidemark._cast(
            'case when shrank then lost_before + greatest(fewer, 1) when is_restored then 0 else lost_before end',
            'integer'
        ) }} as lost_rows,
        first_before as first_position
    from judged
{%- endmacro %}


{# A delete that only happens to take the oldest row, as that of one person's rows may, takes newer ones too. #}
{% macro _require_only_oldest_gone(input, purge, last, tally) %}
    {% set query %}
        select
            coalesce(sum(was.held - coalesce(remaining.held, 0)), 0) as fewer,
            count(
                case
                    when
                        was.newest > {{ tidemark._literal(purge.left.place, input.cursor.type) }}
                        and coalesce(remaining.newest < was.newest, true)
                        then 1
                end
            ) as lost_their_newest
        from (
            select
                grouped,
                sum(row_count) as held,
                max({{ tidemark._from_text('last_position', input.cursor.type) }}) as newest
            from ({{ tidemark._stored_tally(input, last, 'row_count > 0') }}) as stored
            where not coalesce({{ purge.is_of_a_past_day }}, false)
            group by grouped
            having count(case when {{ purge.lost_a_row }} then 1 end) > 0
        ) as was
        left join (
            select grouped, sum(row_count) as held, max(last_position) as newest from {{ tally }} group by grouped
        ) as remaining on was.grouped = remaining.grouped
    {% endset %}
    {% set found = tidemark._row(query, 'See whether only the oldest rows are gone.') %}
    {% do tidemark._doubt_purge(input, 'newer rows have gone with its oldest')
        if found.lost_their_newest or (purge.rows and found.fewer > purge.rows) %}
{% endmacro %}


{% macro _totals_of_look(input, tally, compared) -%}
    select judged.*, seen.settled, seen.recent, {{ tidemark._as_text(dict(input.cursor, sql='seen.newest')) }} as newest
    from (
        select
            count(case when is_changed then 1 end) as changes,
            count(case when shrank then 1 end) as purges,
            coalesce(sum(lost_rows), 0) as lost
        from {{ compared }}
    ) as judged
    cross join (
        select
            coalesce(sum(case when not is_recent then row_count end), 0) as settled,
            coalesce(sum(case when is_recent then row_count end), 0) as recent,
            max(last_position) as newest
        from {{ tally }}
    ) as seen
{%- endmacro %}


{# A group that is recomputed while its older rows go unread may take in a change that is undone before the audit. #}
{% macro _rows_of_look(input, tally, compared, is_whole) -%}
    {%- set first = tidemark._as_text(dict(input.cursor, sql='first_position')) -%}
    select
        grouped, is_recent, row_count, checksum, {{ first }} as first_position,
        {{ tidemark._as_text(dict(input.cursor, sql='last_position')) }} as last_position, 0 as lost_rows
    from {{ tally }}
    union all
    select grouped, false, 0, 0, {{ first }}, null, lost_rows from {{ compared }} where lost_rows > 0
    {%- if not is_whole %}
    union all
    select grouped, false, 0, 1, null, null, 0 from {{ compared }} where is_changed
    {%- endif %}
{%- endmacro %}


{# The model may have read rows that came after the look, and they may be gone again before the next. #}
{% macro _look_again(input, look) %}
    {% set moved %}
        select grouped
        from (
            select grouped, row_count, checksum from ({{ tidemark._tally(input, look.mark, look.mark) }}) as tally
            union all
            select grouped, -row_count, -checksum
            from ({{ tidemark._stored_tally(input, look, 'is_recent') }}) as stored
        ) as sides
        group by grouped
        having sum(row_count) <> 0 or sum(checksum) <> 0
    {% endset %}
    {% do tidemark._doubt_groups(input, look, moved) %}
{% endmacro %}
