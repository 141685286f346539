{#
    A stream on a disposable target has nothing to protect. Where production would be held, stopped or left out of
    date, it is dropped and built again. core/sql/targets.sql keeps that away from every other target's tables.
#}
{% macro _disposable() %}
    {{ return({
        'tables': {'built_from': {'prefix': '_', 'suffix': '__built', 'is_cloned': true}},
        'steps': {
            'bind': tidemark._with_gates_open,
            'before_fitting': tidemark._start_over_if_changed,
            'before_result': tidemark._start_over_if_astray,
            'is_borrowed_snapshot': tidemark._is_snapshot_elsewhere,
        },
    }) }}
{% endmacro %}


{% macro _is_snapshot_elsewhere(stream, snapshot) %}
    {{ return(not tidemark._is_in_own_schema(snapshot)) }}
{% endmacro %}
