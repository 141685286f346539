{% test matches_relation(model, to, columns=none) %}
    {% set stream = tidemark._stream_under_test(model) %}
    {{ tidemark._differences_from(stream, to, columns).query if stream else tidemark._nothing_to_test() }}
{% endtest %}
