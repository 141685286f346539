{#
    A plain table has no journal. So its follower keeps a tally of it: a count and a checksum for each group of rows.
      input, run        which look at which table wrote the row
      grouped           the group's values, as a JSON array of texts
      is_recent         whether the rows lie at or past the look's `mark`, or have no cursor
      lost_rows         how many rows of the group have been purged. A row that says so counts none
      facts             JSON, in one row of each look, which has no group. look.sql lists them
    A look only adds rows, and counts once the follower has committed its `run`. So an interrupted one does no harm.
#}
{% macro _tally_types() %}
    {{ return({
        'input': 'text', 'run': 'integer', 'grouped': 'text', 'is_recent': 'boolean', 'row_count': 'integer',
        'checksum': 'integer', 'first_position': 'text', 'last_position': 'text', 'lost_rows': 'integer',
        'facts': 'text',
    }) }}
{% endmacro %}


{# The facts of the look with this `run`; else of the newest, which still tells what was purged; else none. #}
{% macro _stored_look(input, run) %}
    {% set rows = tidemark._rows(
        'select run, facts from ' ~ input.tallies ~ ' where is_recent and facts is not null and input = '
            ~ tidemark._literal(input.key) ~ ' order by run desc',
        'Recall the last look at a plain table.'
    ) if tidemark._columns_of(input.tallies) else [] %}
    {% set row = tidemark._first(rows | selectattr('run', 'equalto', run)) or tidemark._first(rows) %}
    {{ return(dict(fromjson(row.facts), run=row.run) if row else none) }}
{% endmacro %}


{# A query for the groups' rows that count as of a `look`. It has replaced all recent rows, and all before its base. #}
{% macro _stored_tally(input, look, condition='true') -%}
    select * from {{ input.tallies }}
    where
        input = {{ tidemark._literal(input.key) }} and grouped is not null and {{ condition }}
        and run between {{ look.base | int }} and {{ look.run }} and (run = {{ look.run }} or not is_recent)
{%- endmacro %}


{# Adds a look's `rows`, which have the columns from `grouped` to `lost_rows`. Only the `kept` look stays beside it. #}
{% macro _store_look(input, kept, look, rows) %}
    {% set types, key = tidemark._tally_types(), tidemark._literal(input.key) %}
    {% if kept %}
        {% set outdated %}
            delete from {{ input.tallies }}
            where input = {{ key }} and (
                (is_recent and (run < {{ kept.run }} or run > {{ kept.run }}))
                or (not is_recent and (run < {{ kept.base | int }} or run > {{ kept.run }}))
            )
        {% endset %}
        {% do tidemark._execute(outdated, 'Drop the tallies that no longer count.') %}
    {% elif not tidemark._columns_of(input.tallies) %}
        {% do tidemark._create_table(input.tallies, types) %}
        {% do tidemark._index(input.tallies, 'is_recent, run') %}
    {% endif %}
    {% set added %}
        select {{ key }}, {{ look.run }}, tally.*, {{ tidemark._cast('null', 'text') }} from ({{ rows }}) as tally
        union all
        select {{ key }}, {{ look.run }}, null, true, 0, 0, null, null, 0, {{ tidemark._literal(tidemark._json(look)) }}
    {% endset %}
    {% do tidemark._execute(tidemark._insert(input.tallies, types | list, added), 'Keep the new tally.') %}
{% endmacro %}


{# Spoils the checksums of the `groups`, a query for `grouped`, so that the next look finds them changed. #}
{% macro _doubt_groups(input, look, groups) %}
    {% set rows %}
        select {{ tidemark._literal(input.key) }}, {{ look.run }}, doubted.grouped, true, 0, 1, 0
        from ({{ groups }}) as doubted
        {%- if look.lost %}
        where doubted.grouped not in (select grouped from ({{ tidemark._purged_tally(input, look) }}) as purged)
        {%- endif %}
    {% endset %}
    {% do tidemark._execute(tidemark._insert(
        input.tallies, ['input', 'run', 'grouped', 'is_recent', 'row_count', 'checksum', 'lost_rows'], rows
    ), 'Have the next run recompute the groups that are in doubt.') %}
{% endmacro %}


{% macro _purged_tally(input, look) %}
    {{ return(tidemark._stored_tally(input, look, 'lost_rows > 0')) }}
{% endmacro %}
