{#
    Quarantined rows, of one batch or all, by reason.
    A row is open until the source has sent something that replaces it, or a replay has judged it.
#}
{% macro _quarantine_report(stream, batch=none) %}
    {% if stream.version %}
        {% set is_superseded = tidemark._version_is(stream, 'stored', '>', 'aside')
            ~ ' or (stored._tidemark_batch > aside._tidemark_batch and coalesce('
            ~ tidemark._version_is(stream, 'stored', '>=', 'aside') ~ ', true))' %}
    {% elif tidemark._mode(stream).is_partial %}
        {% set is_superseded = 'stored._tidemark_batch > aside._tidemark_batch' %}
    {% else %}
        {% set is_superseded = 'aside._tidemark_batch < ' ~ (tidemark._last_consumed(stream) or {}).get('batch', 0) %}
    {% endif %}
    {% set rows %}
        select
            aside.*,
            not coalesce({{ is_superseded }}, false)
            and not {{ tidemark._was_replayed(stream.ledger, 'aside._tidemark_batch') }} as _tidemark_is_open
        from {{ stream.quarantine }} as aside
        left join {{ tidemark._states(stream) }} as stored on {{ tidemark._match(stream.key, 'stored', 'aside') }}
        where aside._tidemark_reason <> 'held'{{ ' and aside._tidemark_batch = ' ~ batch | int if batch is not none }}
    {% endset %}

    {% set by_reason %}
        select
            _tidemark_reason as reason,
            count(case when _tidemark_is_open then 1 end) as still_open,
            count(case when not _tidemark_is_open then 1 end) as superseded,
            sum(count(case when _tidemark_is_open then 1 end)) over () as all_open,
            sum(count(*)) over () as all_rows
        from ({{ rows }}) as aside
        group by _tidemark_reason
        order by 2 desc, 3 desc, 1
        limit 20
    {% endset %}
    {% set reasons = tidemark._rows(by_reason) %}
    {% set report = {
        'open': 0, 'superseded': 0, 'reasons': [], 'samples': [], 'conflicting_columns': [], 'advice': none,
    } %}
    {% if not reasons %}
        {{ return(report) }}
    {% endif %}
    {% do report.update({'open': reasons[0].all_open, 'superseded': reasons[0].all_rows - reasons[0].all_open}) %}
    {% for row in reasons %}
        {% do report.reasons.append({'reason': row.reason, 'open': row.still_open, 'superseded': row.superseded}) %}
    {% endfor %}
    {% set conflicts = rows ~ " and aside._tidemark_reason = 'conflict'" %}
    {% do report.update({
        'conflicting_columns': tidemark._conflicting_columns(stream, conflicts) | map(attribute='name') | list,
        'advice': tidemark._conflict_advice(
            stream, 'select * from (' ~ conflicts ~ ') as conflicting where _tidemark_is_open'
        ),
    }) if 'conflict' in reasons | map(attribute='reason') %}

    {% set sample %}
        select
            {{ tidemark._as_texts(stream.columns, 'value') }},
            _tidemark_batch as batch,
            _tidemark_reason as reason,
            _tidemark_is_open as is_open
        from ({{ rows }}) as aside
        order by _tidemark_is_open desc, _tidemark_batch desc, {{ tidemark._list(stream.key, 'aside', ' nulls last') }}
        limit {{ tidemark._sample_size() }}
    {% endset %}
    {% for row in tidemark._rows(sample) %}
        {% do report.samples.append({
            'batch': row.batch,
            'reason': row.reason,
            'open': row.is_open,
            'row': tidemark._values_of(row, stream.columns, 'value'),
        }) %}
    {% endfor %}
    {{ return(report) }}
{% endmacro %}
