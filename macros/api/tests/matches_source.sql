{% test matches_source(model) %}
    {% set stream = tidemark._stream_under_test(model) %}
    {% if stream %}
        select *
        from ({{ tidemark._differences_from_source(stream, tidemark._state(stream)).query }}) as difference
        where _tidemark_explained_as is null
    {% else %}
        {{ tidemark._nothing_to_test() }}
    {% endif %}
{% endtest %}
