{% test beliefs_are_consistent(model) %}
    {% set stream = tidemark._open_for_reading(tidemark._relation_of(tidemark._node_behind_history(model)))
        if execute %}
    {% if not stream %}
        {{ tidemark._nothing_to_test() }}
    {% else %}
        select
            {{ tidemark._list(stream.key) }}, _tidemark_belief,
            'an interval is empty or inverted' as _tidemark_problem
        from {{ model }}
        where
            _tidemark_valid_from is null or _tidemark_valid_to <= _tidemark_valid_from
            or dbt_valid_from is null or dbt_valid_to <= dbt_valid_from

        union all

        select {{ tidemark._list(stream.key) }}, _tidemark_belief, 'it overlaps another belief'
        from {{ model }}
        where _tidemark_belief in (
            select belief._tidemark_belief
            from {{ tidemark._aliased(model, 'belief') }}
            inner join {{ tidemark._aliased(model, 'other') }} on {{ tidemark._match(stream.key, 'other', 'belief') }}
            where
                other._tidemark_belief <> belief._tidemark_belief
                {%- for prefix in ['_tidemark_valid', 'dbt_valid'] %}
                and coalesce(other.{{ prefix }}_from < belief.{{ prefix }}_to, true)
                and coalesce(belief.{{ prefix }}_from < other.{{ prefix }}_to, true)
                {%- endfor %}

            union all

            select _tidemark_belief from {{ model }} group by _tidemark_belief having count(*) > 1
        )
    {% endif %}
{% endtest %}
