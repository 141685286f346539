{#
    `dbt clone` leaves a view on the table of a stream, its origin, and nothing of the tables beside it. Until the clone
    is first written to, it is read at its origin. Then it gets copies of its own, and goes on from their checkpoint.
#}
{% macro _clones() %}
    {{ return({
        'tables': {'cloned_from': {'prefix': '_', 'suffix': '__origin', 'outlives_reset': true}},
        'steps': {
            'locate': tidemark._through_clone,
            'before_writing': tidemark._complete_clone,
            'is_borrowed_snapshot': tidemark._is_production_snapshot,
        },
    }) }}
{% endmacro %}
