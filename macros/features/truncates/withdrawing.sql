{# What a retraction and a rebuild do to truncates. #}

{#
    What retracting the ledger row `published` does: its `writes` to the journal, and `fields` for the ledger. Its
    truncates take their tombstones along, whichever batch wrote those. The other truncates may then need new ones.
#}
{% macro _withdrawal_with_truncates(stream, state, published) %}
    {% set truncates = tidemark._recorded_truncates(stream, state) %}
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


{# A query for the truncates that a batch brought, as conformed rows; or none. #}
{% macro _truncates_brought_by(stream, state, batch) %}
    {% set own = tidemark._truncates_of_batch(tidemark._recorded_truncates(stream, state), batch) %}
    {{ return(tidemark._truncates_as_rows(stream, own) if own else none) }}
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


{# What a rebuild withdraws may have been all that hid an entry below a truncate. #}
{% macro _with_uncovered_keys_truncated(stream, state, batch) %}
    {% if not batch.withdrawals | selectattr('entries') | list %}
        {{ return(batch) }}
    {% endif %}
    {{ return(tidemark._with_truncated_keys(
        tidemark._as_if(stream, state.next_batch, batch.withdrawals + [tidemark._replace(stream, state.next_batch)]),
        state,
        {'is_correction': 'true', 'late_verdict': 'stale'},
        dict(batch, truncates=dict(batch.truncates, is_whole=true))
    )) }}
{% endmacro %}
