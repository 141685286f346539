{# The staged batch without the rows of erased keys. Those are counted, and reach neither journal nor quarantine. #}
{% macro _without_erased(stream, state, rules, batch) %}
    {% set is_erased = none if 'rows_erased' in batch.fields else tidemark._is_erased(stream, 'staged') %}
    {% set rows = 'from ' ~ batch.staged ~ ' as staged where ' %}
    {% set erased = tidemark._value('select count(*) ' ~ rows ~ is_erased, 'Count the rows of erased keys.')
        if is_erased else 0 %}
    {% if not erased %}
        {{ return(batch) }}
    {% endif %}
    {% set admitted = tidemark._work_table(
        stream.relation, 'admitted', 'select * ' ~ rows ~ 'not ' ~ is_erased, 'Leave those out.'
    ) %}
    {{ return(dict(
        batch, staged=admitted, changed=admitted, dropped_rows=erased, fields=dict(batch.fields, rows_erased=erased)
    )) }}
{% endmacro %}


{#
    The comparison, in whose `query` an erased key is not missed. One that was erased by an earlier key is known only
    from the `rows` compared with, if their `columns` include that.
#}
{% macro _leaving_out_erased(stream, rows, columns, comparison) %}
    {% set conditions = [] %}
    {% for salted in tidemark._salts(stream) %}
        {% set others, selected = salted.key | reject('in', stream.key) | list, [] %}
        {% for column in stream.key + others if tidemark._find_column(columns, column.name) %}
            {% do selected.append(
                tidemark._converted(tidemark._find_column(columns, column.name), column) ~ ' as ' ~ column.sql
            ) %}
        {% endfor %}
        {% if not others %}
            {% do conditions.append(tidemark._is_erased(stream, 'difference', [salted])) %}
        {% elif selected | length == (stream.key + others) | length %}
            {% do conditions.append('exists (select 1 from (select ' ~ selected | join(', ') ~ ' from ' ~ rows
                ~ ') as given where ' ~ tidemark._match(stream.key, 'given', 'difference') ~ ' and '
                ~ tidemark._is_erased(stream, 'given', [salted]) ~ ')') %}
        {% endif %}
    {% endfor %}
    {{ return(dict(comparison, query='select * from (\n' ~ comparison.query ~ '\n) as difference\n'
        ~ "where _tidemark_difference = 'extra' or not (" ~ conditions | join(' or ') ~ ')')
        if conditions else comparison) }}
{% endmacro %}


{% macro _is_of_erased_key(stream, state, alias) %}
    {{ return(tidemark._is_erased(stream, alias)) }}
{% endmacro %}
