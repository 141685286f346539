{# Forgetting a person: every version of some keys goes, and they are kept out from then on. #}
{% macro _erasure() %}
    {{ return({
        'tables': {
            'erased': {'prefix': '_', 'suffix': '__erased', 'is_cloned': true, 'outlives_reset': true},
            'clearing': {'prefix': '_', 'suffix': '__clearing', 'outlives_reset': true},
        },
        'outcomes': {'erased': {'hides_up_to': 'batch', 'changes_rows': true}, 'readmitted': {'forgives': true}},
        'ledger_columns': {'rows_erased': 'integer'},
        'steps': {
            'before_judging': tidemark._without_erased,
            'leaves_no_entry': tidemark._is_of_erased_key,
            'differences': tidemark._leaving_out_erased,
        },
    }) }}
{% endmacro %}
