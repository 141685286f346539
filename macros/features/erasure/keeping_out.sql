{# The staged batch without the rows of erased keys. Those are counted, and reach neither journal nor quarantine. #}
{% macro _without_erased(stream, batch) %}
    {% if batch.erased_rows is not none %}
        {{ return(batch) }}
    {% endif %}
    {% set is_erased = tidemark._is_erased(stream, 'staged') %}
    {% set rows = 'from ' ~ batch.staged ~ ' as staged where ' %}
    {% set erased = tidemark._value('select count(*) ' ~ rows ~ is_erased, 'Count the rows of erased keys.')
        if is_erased else 0 %}
    {% set admitted = tidemark._work_table(
        stream.relation, 'admitted', 'select * ' ~ rows ~ 'not ' ~ is_erased, 'Leave those out.'
    ) if erased else batch.staged %}
    {{ return(dict(batch, staged=admitted, changed=admitted, erased_rows=erased)) }}
{% endmacro %}
