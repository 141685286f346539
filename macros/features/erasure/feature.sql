{# Forgetting a person: every version of some keys goes, and they are kept out from then on. #}
{% macro _erasure() %}
    {{ return({
        'tables': {
            'erased': {'prefix': '_', 'suffix': '__erased', 'is_cloned': true, 'outlives_reset': true},
            'clearing': {'prefix': '_', 'suffix': '__clearing', 'outlives_reset': true},
        },
        'outcomes': {'erased': {'hides_up_to': 'batch', 'changes_rows': true}, 'readmitted': {'forgives': true}},
        'ledger_columns': {'rows_erased': 'integer'},
        'state': {'last_erasure': "max(case when outcome = 'erased' then batch end)"},
        'steps': {
            'watches': tidemark._erased_tables,
            'before_judging': tidemark._without_any_erased,
            'leaves_no_entry': tidemark._is_of_erased_key,
            'differences': tidemark._leaving_out_erased,
        },
    }) }}
{% endmacro %}


{% macro _erased_tables(stream) %}
    {{ return([tidemark._table(stream, 'erased')]) }}
{% endmacro %}


{# The ledger tells of an erasure that has come since the start of the run. #}
{% macro _without_any_erased(stream, state, rules, batch) %}
    {% set has_none = not state.last_erasure and stream.listed.get(tidemark._table(stream, 'erased') | string) == [] %}
    {{ return(batch if has_none else tidemark._without_erased(stream, state, rules, batch)) }}
{% endmacro %}
