{#
    The outcomes of a ledger row, and what follows from each:
      takes_rows      it brought rows in, and may be retracted or rebuilt
      reads_window    those were a window of the source
      rewrites_rows   its entries come from rows that were stored before
      hides_up_to     it took entries out of the journal. This column has the last batch whose changes are hidden
      changes_rows    the table changed, though the journal gained nothing
      forgives        rows up to its checkpoint need not have been stored
      is_routine      it is no reason to audit the whole source again
#}
{% macro _declared_outcomes() %}
    {% set window = {'takes_rows': true, 'reads_window': true} %}
    {{ return(dict({
        'published': dict(window, is_routine=true),
        'unchanged': dict(window, is_routine=true),
        'rebuilt': window,
        'resynced': dict(window, forgives=true),
        'swept': {'takes_rows': true},
        'backfilled': {'takes_rows': true},
        'replayed': {'takes_rows': true, 'rewrites_rows': true},
        'held': {'is_routine': true},
        'decided': {'is_routine': true},
        'retracted': {},
        'claimed': {'is_routine': true},
        'undone': {'is_routine': true},
        'upgraded': {'changes_rows': true},
    }, **tidemark._declared('outcomes'))) }}
{% endmacro %}


{# A condition on the ledger row `alias`: its outcome declares `property`. #}
{% macro _outcome_that(property, alias=none) %}
    {% set names = tidemark._declared_outcomes().items() | selectattr('1.' ~ property) | map('first') %}
    {{ return((alias ~ '.' if alias else '') ~ "outcome in ('" ~ names | join("', '") ~ "')") }}
{% endmacro %}


{% macro _ledger_columns() %}
    {{ return(dict({
        'batch': 'integer',
        'outcome': 'text',
        'reason': 'text',
        'explanation': 'text',
        'cursor_from': 'text',
        'cursor_to': 'text',
        'held_to': 'text',
        'held_batch': 'integer',
        'incident': 'integer',
        'rows_read': 'integer',
        'rows_applied': 'integer',
        'rows_stale': 'integer',
        'rows_duplicate': 'integer',
        'rows_quarantined': 'integer',
        'rows_corrected': 'integer',
        'rows_retracted': 'integer',
        'inserts': 'integer',
        'updates': 'integer',
        'deletes': 'integer',
        'reversals': 'integer',
        'digest': 'text',
        'copy_position': 'text',
        'copy_rows': 'integer',
        'copy_unreadable': 'integer',
        'copy_at': 'timestamp',
        'published_at': 'timestamp',
        'gates': 'text',
        'decision': 'text',
        'refers_to': 'integer',
        'backfill_id': 'text',
        'run_id': 'text',
        'transform_version': 'text',
        'recorded_at': 'timestamp',
        'decided_by': 'text',
        'note': 'text',
        'format_version': 'integer',
        '_fingerprint': 'text',
        '_layout': 'text',
        'rows_removed': 'integer',
        '_logic': 'text',
        '_outdated': 'text',
        '_outdated_at': 'timestamp',
        '_doubts': 'text',
        'rows_late': 'integer',
        '_target': 'text',
    }, **dict(tidemark._declared('ledger_columns'), **tidemark._engine().commit.ledger_columns))) }}
{% endmacro %}


{# The fields by which a row says that `hold`, a held row or none, is open after it. #}
{% macro _hold_fields(hold) %}
    {% set hold = hold or {} %}
    {{ return({'held_to': hold.get('held_to'), 'held_batch': hold.get('batch'), 'incident': hold.get('incident')}) }}
{% endmacro %}


{# Ledger rows in order, with times as text. #}
{% macro _ledger_rows(stream, condition) %}
    {% set query %}
        select
            ledger.*
            {%- for name in ['copy_at', 'published_at', 'recorded_at'] %},
            {{ tidemark._time_text(name) }} as {{ name }}_text
            {%- endfor %}
        from {{ stream.ledger }} as ledger
        where {{ condition }}
        order by batch
    {% endset %}
    {% set rows = [] %}
    {% for row in tidemark._rows(query, 'Read from the ledger.') %}
        {% do rows.append(
            dict(row, copy_at=row.copy_at_text, published_at=row.published_at_text, recorded_at=row.recorded_at_text)
        ) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{% macro _ledger_row(stream, batch) %}
    {% set rows = tidemark._ledger_rows(stream, 'batch = ' ~ batch)
        if batch is integer and batch is not boolean else [] %}
    {% if not rows %}
        {% do tidemark._fail(stream.subject, 'it has no batch ' ~ tojson(batch) ~ '. '
            ~ stream.ledger ~ ' lists its batches.') %}
    {% endif %}
    {{ return(rows[0]) }}
{% endmacro %}


{# A ledger row as commands report it. #}
{% macro _public_fields(row) %}
    {% set fields = {} %}
    {% for name in tidemark._ledger_columns() if not name.startswith('_') %}
        {% do fields.update({name: row.get(name)}) %}
    {% endfor %}
    {{ return(dict(fields, gates=fromjson(row.get('gates') or '[]'))) }}
{% endmacro %}


{# A condition on ledger rows: their rows were taken in, and have not been retracted. #}
{% macro _still_stands(stream, alias=none) -%}
    {%- set row = alias ~ '.' if alias else '' -%}
    {{ tidemark._outcome_that('takes_rows', alias) }}
    and {{ row }}batch not in (
        select later.refers_to from {{ stream.ledger }} as later where later.outcome = 'retracted'
    )
{%- endmacro %}


{# A condition on ledger rows: they took entries out of the journal that one who has got to `batch` would need. #}
{% macro _hides_changes_since(batch) -%}
    case outcome
        {%- for name, outcome in tidemark._declared_outcomes().items() if outcome.hides_up_to %}
        when '{{ name }}' then {{ outcome.hides_up_to }}
        {%- endfor %}
    end > {{ batch }}
{%- endmacro %}


{# Of a ledger row: how many rows it added to the journal. #}
{% macro _entries_written() %}
    {{ return('rows_applied + rows_stale + rows_retracted') }}
{% endmacro %}


{# The ledger row of the newest window that was taken in whole and still stands, or none. #}
{% macro _last_consumed(stream, rebuilds=true) %}
    {% set newest %}
        select max(taken.batch) from {{ stream.ledger }} as taken
        where
            {{ tidemark._still_stands(stream, 'taken') }}
            and {{ tidemark._outcome_that('reads_window', 'taken') }} and taken.held_batch is null
            {{- " and taken.outcome <> 'rebuilt'" if not rebuilds }}
    {% endset %}
    {{ return(tidemark._first(tidemark._ledger_rows(stream, 'batch = (' ~ newest ~ ')'))) }}
{% endmacro %}


{# A query for the number of the first batch that stored rows and still stands. #}
{% macro _first_load(stream) -%}
    select min(loaded.batch) from {{ stream.ledger }} as loaded
    where loaded.rows_applied > 0 and {{ tidemark._still_stands(stream, 'loaded') }}
{%- endmacro %}


{# A condition on an entry or stored row: it came by a resync or a backfill, so the source need not have it. #}
{% macro _is_from_elsewhere(stream, state, alias) -%}
    (
        {{ alias }}._tidemark_batch <= {{ state.resync_batch or 0 }}
        or {{ alias }}._tidemark_batch in (select batch from {{ stream.ledger }} where outcome = 'backfilled')
        {%- if state.resync_position is not none and stream.cursor %}
        or (
            {{ alias }}._tidemark_batch in (
                select batch from {{ stream.ledger }} where {{ tidemark._outcome_that('rewrites_rows') }}
            )
            and coalesce({{ tidemark._cursor_is(stream, '<=', state.resync_position, alias) }}, true)
        )
        {%- endif %}
    )
{%- endmacro %}


{# A query for the batch `since` which the stream has had its cursor. Earlier positions say nothing in this one. #}
{% macro _cursor_since(stream) -%}
    select coalesce(max(batch), 0) as since from {{ stream.ledger }} where decision = 'new_cursor'
{%- endmacro %}


{# A condition: a replay has judged what `batch` quarantined, and kept what was still bad under its own number. #}
{% macro _was_replayed(ledger, batch) -%}
    (
        {{ batch }} in (
            select coalesce(replay.refers_to, 0) from {{ ledger }} as replay where replay.outcome = 'replayed'
        )
        or (
            {{ batch }} < (
                select coalesce(max(replay.batch), 0) from {{ ledger }} as replay
                where replay.outcome = 'replayed' and replay.refers_to is null
            )
            and {{ batch }} not in (select other.batch from {{ ledger }} as other where other.outcome = 'backfilled')
        )
    )
{%- endmacro %}


{#
    For each `batch` in the relation `moments`: the `median` number of changes in the last 30 batches before it that
    changed something and still stand, the first load aside; and how many such `batches` there are.
#}
{% macro _usual_changes(stream, moments) -%}
    select batch, avg(changes) as median, max(batches) as batches
    from (
        select
            batch,
            changes,
            row_number() over (partition by batch order by changes) as place,
            count(*) over (partition by batch) as batches
        from (
            select
                moment.batch,
                earlier.changes,
                row_number() over (partition by moment.batch order by earlier.batch desc) as age
            from {{ moments }} as moment
            inner join (
                select batch, inserts + updates + deletes as changes
                from {{ stream.ledger }}
                where
                    {{ tidemark._still_stands(stream) }} and outcome = 'published' and inserts + updates + deletes > 0
                    and batch > ({{ tidemark._first_load(stream) }})
            ) as earlier on moment.batch > earlier.batch
        ) as aged
        where age <= 30
    ) as placed
    where 2 * place between batches and batches + 2
    group by batch
{%- endmacro %}


{# A query for the ledger rows of windows that were taken in whole and still stand. #}
{% macro _standing_batches(stream) -%}
    select * from {{ stream.ledger }}
    where {{ tidemark._still_stands(stream) }} and {{ tidemark._outcome_that('reads_window') }} and held_batch is null
{%- endmacro %}
