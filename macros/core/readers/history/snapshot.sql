{# The query of a bitemporal snapshot. In a run it hands dbt what the pre-hook has worked out. #}
{% macro _history_query(stream, marker) %}
    {% set is_run = tidemark._is_being_built() %}
    {% do tidemark._begin() if is_run %}
    {% set state = {} if is_run else tidemark._state(stream) %}
    select
        {{ tidemark._list(stream.row) }},
        _tidemark_batch,
        _tidemark_valid_from,
        _tidemark_valid_to,
        _tidemark_belief,
        _tidemark_known_from
    {%- if is_run %}
    from {{ tidemark._sql('work_table_name', this, 'beliefs') }} {{ marker }}
    where _tidemark_is_for_dbt
    {%- else %}
    from ({{ tidemark._beliefs(stream, state, after=0, to=state.batch or 0) }}) as beliefs {{ marker }}
    {%- endif %}
{% endmacro %}


{# dbt finds a strategy by this name. A belief is only ever inserted, and its number is its id, so nothing is hashed. #}
{% macro snapshot___beliefs_strategy(node, snapshotted_rel, current_rel, model_config, target_exists) %}
    {{ return({
        'unique_key': '_tidemark_belief',
        'updated_at': '_tidemark_known_from',
        'row_changed': 'false',
        'scd_id': '_tidemark_belief',
        'invalidate_hard_deletes': false,
        'hard_deletes': 'ignore',
    }) }}
{% endmacro %}
