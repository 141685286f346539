{#
    The one place where a stream's state is decided: the query behind tidemark.status. The first that applies wins.
      failing       its last run failed or was skipped
      held          a batch waits for a decision
      waiting       it is derived, and a stream above it is held
      not_started
      incomplete    a live row is known to be out of date, by its last commit or by the audit; or it is derived, and
                    a stream above it is incomplete
      ok
    A failing stream may be held too, and then has the hold's `reason` and `explanation`.
#}
{% macro _status(stream, counts_rows=true, sees_failure=true) -%}
    {%- set ledger, text = stream.ledger, tidemark._type('text') -%}
    {%- set kept = tidemark._columns_of(ledger) | map(attribute='name') | list if stream.node else [] -%}
    {%- set outdated = 'newest._outdated' if '_outdated' in kept else tidemark._cast('null', 'text') -%}
    {%- set outdated_at = 'newest._outdated_at' if '_outdated' in kept else tidemark._cast('null', 'timestamp') -%}
    {%- set is_failing = 'failure.found > 0' if sees_failure else 'false' -%}
    {%- set own_at = tidemark._later_of(outdated_at, 'audit.found_at') -%}
    {%- set is_derived = stream.node and tidemark._mode_rules(tidemark._settings(stream.node)[0].mode).follows -%}
    {%- set waits = 'above.held is not null' if is_derived and tidemark._waits_for_holds(stream.node) else 'false' -%}
    select
        case
            when {{ is_failing }} then 'failing'
            when hold.batch is not null then 'held'
            when {{ waits }} then 'waiting'
            when newest.batch is null then 'not_started'
            when coalesce({{ outdated }}, audit.finding, above.incomplete) is not null then 'incomplete'
            else 'ok'
        end as state,
        hold.reason,
        cast(case
            when hold.batch is not null then hold.explanation
            when {{ is_failing }} then '{{ tidemark._failing_in_words() }}'
            when {{ waits }} then 'It waits for the hold on ' || above.held || '.'
            else nullif(trim(
                coalesce({{ outdated }} || ' ', '') || coalesce(audit.finding || ' ', '')
                || coalesce('It is derived from the incomplete ' || above.incomplete || '. Mend the cause there.', '')
            ), '')
        end as {{ text }}) as explanation,
        newest.cursor_to as {{ tidemark._quote('cursor') }},
        newest.batch,
        newest.held_batch,
        coalesce(case
            when hold.batch is not null then hold.incident = totals.decided_incident
            when {{ is_failing }} then false
            when {{ waits }} then above.undecided_at is null or totals.waited_at >= above.undecided_at
            when coalesce({{ own_at }}, above.unborne_at) is null then above.incomplete is not null
            else totals.borne_at >= {{ tidemark._later_of(own_at, 'above.unborne_at') }}
        end, false) as acknowledged,
        {%- if counts_rows %}
        (select count(*) from {{ stream.table }} where not _tidemark_deleted) as live_rows,
        {%- endif %}
        coalesce(hold.rows_read, 0) as held_rows,
        (
            select {{ tidemark._cast('coalesce(sum(counted.rows_quarantined), 0)', 'integer') }}
            from {{ ledger }} as counted
            where counted.outcome <> 'held' and not {{ tidemark._was_replayed(ledger, 'counted.batch') }}
        ) as quarantined_rows,
        totals.checkpoint_moved_at,
        newest.recorded_at,
        audit.audited_at,
        {{ 'true' if stream.settings and not stream.settings.audit else 'false' }} as audit_is_off,
        hold.incident,
        case
            when hold.batch is not null then began.recorded_at
            when {{ waits }} then above.held_at
            else {{ tidemark._later_of(own_at, 'above.found_at') }}
        end as found_at
    from (
        select
            max(batch) as batch,
            max(case when outcome = 'decided' then incident end) as decided_incident,
            max(case when outcome = 'decided' and reason = 'waiting' then recorded_at end) as waited_at,
            max(case when outcome = 'decided' and reason = 'incomplete' then recorded_at end) as borne_at,
            max(case when cursor_to is distinct from cursor_from then recorded_at end) as checkpoint_moved_at
        from {{ ledger }}
    ) as totals
    cross join ({{ tidemark._last_audit(stream) }}) as audit
    cross join ({{ tidemark._state_above(tidemark._streams_above(stream.node) if is_derived else {}) }}) as above
    {%- if sees_failure %}
    cross join (
        select count(*) as found
        from ({{ tidemark._sql('catalog', [tidemark._failure_mark(stream.relation)]) }}) as listed
    ) as failure
    {%- endif %}
    left join {{ ledger }} as newest on totals.batch = newest.batch
    left join {{ ledger }} as hold on newest.held_batch = hold.batch
    left join {{ ledger }} as began on hold.incident = began.batch
{%- endmacro %}


{# Of two times, either of which may be NULL. #}
{% macro _later_of(one, other) %}
    {{ return('coalesce(greatest(' ~ one ~ ', ' ~ other ~ '), ' ~ one ~ ', ' ~ other ~ ')') }}
{% endmacro %}


{% macro _failing_in_words() %}
    {{ return('Its last run failed or was skipped.') }}
{% endmacro %}


{# The row of _status, with times as text; and the `idle_seconds`. A stream that is not built can only be failing. #}
{% macro _status_row(stream, counts_rows=false, sees_failure=true) %}
    {% if not stream.is_built %}
        {% set is_failing = sees_failure and tidemark._columns_of(tidemark._failure_mark(stream.relation)) %}
        {{ return({
            'state': 'failing' if is_failing else 'not_started',
            'explanation': tidemark._failing_in_words() if is_failing else none,
            'acknowledged': false, 'reason': none, 'cursor': none, 'batch': none, 'incident': none,
            'audited_at': none, 'audit_is_off': not stream.settings.audit,
        }) }}
    {% endif %}
    {% set row = tidemark._row(
        'select status.*, ' ~ tidemark._sql('clock') ~ ' as now from ('
            ~ tidemark._status(stream, counts_rows, sees_failure) ~ ') as status',
        'Read its state.'
    ) %}
    {% set times, moved_at = {}, row.checkpoint_moved_at %}
    {% for name in ['checkpoint_moved_at', 'recorded_at', 'audited_at', 'found_at', 'now'] %}
        {% do times.update({name: tidemark._iso_text(row[name]) if row[name] else none}) %}
    {% endfor %}
    {{ return(dict(
        row, idle_seconds=[(row.now - moved_at).total_seconds() | int, 0] | max if moved_at else none, **times
    )) }}
{% endmacro %}


{# The stream as _status needs it, whatever has become of its model: no setting is checked against what is stored. #}
{% macro _located(wanted) %}
    {% set stream = tidemark._through('locate', tidemark._find_stream(wanted)) %}
    {% set catalog = tidemark._catalog([stream.ledger, stream.audits]) %}
    {{ return(dict(
        stream, is_built=stream.ledger.identifier in catalog, has_audits=stream.audits.identifier in catalog
    )) }}
{% endmacro %}


{# The same behind a ref(), which stands for no table while dbt parses. #}
{% macro _stream_behind(relation) %}
    {% set table = tidemark._beside(relation) %}
    {{ return(tidemark._located(table) if tidemark._is_stored(relation)
        else {'relation': table, 'table': table, 'ledger': tidemark._beside(table, '__batches')}) }}
{% endmacro %}
