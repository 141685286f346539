{#
    Keeping only so much history. The state's `horizon` is the last batch of which only what still counted has been
    kept, or none if nothing was pruned.
#}
{% macro _pruning() %}
    {{ return({
        'settings': {'keep_history': {
            'about': "How long superseded versions are kept, such as `'400 days'`.",
            'takes': 'interval', 'steps': {'after_run': tidemark._keep_history},
        }},
        'outcomes': {'pruned': {'hides_up_to': 'refers_to', 'is_routine': true}},
        'ledger_columns': {'pruned_before': 'text'},
        'state': {'horizon': "max(case when outcome = 'pruned' then refers_to end)"},
        'steps': {
            'before_judging': tidemark._above_floors,
            'leaves_no_entry': tidemark._may_be_pruned,
            'needs_history': tidemark._require_unpruned,
        },
    }) }}
{% endmacro %}


{# Only a log has late versions. A resync takes those in, and a person may yet do so with a batch in doubt. #}
{% macro _above_floors(stream, state, rules, batch) %}
    {% set drops_late_versions = state.horizon and rules.late_verdict == 'stale' and not batch.doubt %}
    {{ return(tidemark._without_pruned(stream, state, batch, rules.is_rebuild) if drops_late_versions else batch) }}
{% endmacro %}
