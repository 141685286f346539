{# What `tidemark report` shows of a built stream beyond its status. Without `samples`, no value of a row is in it. #}
{% macro _activity_report(name, samples=true) %}
    {% set stream = tidemark._open_stream(name, lock=none) %}
    {% set totals %}
        select
            {%- for verdict in ['read', 'applied', 'stale', 'duplicate', 'quarantined', 'corrected', 'retracted'] %}
            coalesce(sum(rows_{{ verdict }}), 0) as rows_{{ verdict }},
            {%- endfor %}
            count(case when {{ tidemark._is_a_decision() }} then 1 end) as decisions
        from {{ stream.ledger }}
        where outcome <> 'held'
    {% endset %}
    {% set incident = 'select incident from ' ~ stream.ledger ~ ' order by batch desc limit 1' %}

    {{ return({
        'bars': tidemark._rows(tidemark._changes_per_batch(stream)),
        'totals': tidemark._row(totals),
        'recent': tidemark._newest_batches(stream, "outcome <> 'claimed'", 6),
        'decided': tidemark._newest_batches(stream, tidemark._is_a_decision(), 20),
        'held_since': tidemark._value('select ' ~ tidemark._time_text('recorded_at') ~ ' from ' ~ stream.ledger
            ~ ' where batch = (' ~ incident ~ ')'),
        'quarantine': tidemark._quarantine_summary(stream, samples),
        'reconciliation': tidemark._last_reconciliation(stream),
    }) }}
{% endmacro %}


{# A condition on ledger rows. What an accepted hold publishes is signed too, but is not a second decision. #}
{% macro _is_a_decision() -%}
    decided_by is not null and outcome not in ('published', 'unchanged')
{%- endmacro %}


{% macro _newest_batches(stream, condition, limit) %}
    {% set newest = 'select batch from ' ~ stream.ledger ~ ' where ' ~ condition
        ~ ' order by batch desc limit ' ~ limit %}
    {{ return(tidemark._ledger_rows(stream, 'batch in (' ~ newest ~ ')') | reverse | list) }}
{% endmacro %}


{% macro _last_reconciliation(stream) %}
    {% set receipts = tidemark._receipts_table() %}
    {% set query %}
        select status, message, batch, {{ tidemark._time_text('finished_at') }} as finished
        from {{ receipts }}
        where
            kind = 'reconciliation' and name = {{ tidemark._literal(stream.name) }}
            -- One from before a reset was of other tables.
            and finished_at >= (select min(recorded_at) from {{ stream.ledger }})
        order by finished_at desc
        limit 1
    {% endset %}
    {{ return(tidemark._row(query) if tidemark._columns_of(receipts) else none) }}
{% endmacro %}
