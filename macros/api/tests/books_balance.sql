{% test books_balance(model) %}
    {% set stream = tidemark._stream_under_test(model) %}
    {{ tidemark._imbalances(stream) if stream else tidemark._nothing_to_test() }}
{% endtest %}
