{% test control_totals(model, rows=none, distinct=none, sums=none) %}
    {% set stream = tidemark._stream_under_test(model) %}
    {% set totals = [] if rows is none else [('rows', 'count(*)', rows)] %}
    {% for expression, declared in (distinct or {}).items() %}
        {% do totals.append(('distinct ' ~ expression, 'count(distinct (' ~ expression ~ '))', declared)) %}
    {% endfor %}
    {% for expression, declared in (sums or {}).items() %}
        {% do totals.append(('sum of ' ~ expression, 'coalesce(sum(' ~ expression ~ '), 0)', declared)) %}
    {% endfor %}

    {% if not stream %}
        {{ tidemark._nothing_to_test() }}
    {% elif not totals %}
        {% do tidemark._fail(stream.subject, 'control_totals declares no figure. Give rows, distinct or sums.') %}
    {% else %}
        select * from (
            {%- for name, aggregate, declared in totals %}
            select {{ tidemark._literal(name) }} as total, ({{ declared }}) as declared, {{ aggregate }} as actual
            from {{ tidemark.active(model) }} as live
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ) as totals
        where actual is distinct from declared
    {% endif %}
{% endtest %}
