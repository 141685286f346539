{% test subscribers_keep_up(model, max_wait=none, max_dead_letters=0, subscribers=none) %}
    {% set stream = tidemark._stream_under_test(model) %}
    {% set seconds = tidemark._seconds(max_wait) %}
    {% if stream and (seconds is none or max_dead_letters is not integer) %}
        {% do tidemark._fail(stream.subject, "subscribers_keep_up needs max_wait, text such as '15 minutes'. "
            ~ 'max_dead_letters is a whole number.') %}
    {% endif %}

    {% set known = tidemark._subscribers(stream) if stream else [] %}
    {% set names = known | map(attribute='name') | list %}
    {% set wanted = tidemark._one_or_many(subscribers) or names %}
    {% for name in wanted if stream and name not in names and not tidemark._cloned_from(stream) %}
        {% do tidemark._fail(stream.subject, 'nothing has been delivered to a subscriber ' ~ tojson(name) ~ '.'
            ~ (tidemark._suggestion(name, names) or ' Run `tidemark deliver ' ~ stream.name ~ '` with that --name.')) %}
    {% endfor %}
    {% set tested = known | selectattr('name', 'in', wanted) | list %}

    {% if not tested %}
        {{ tidemark._nothing_to_test() }}
    {% else %}
        {% set newest_batch = tidemark._before_backlog(stream, tested) %}
        select *
        from (
            {%- for subscriber in tested %}
            {{ tidemark._backlog(stream, subscriber, newest_batch) }}
            {{ 'union all' if not loop.last }}
            {%- endfor %}
        ) as backlog
        where
            is_lost
            or dead_letters > {{ max_dead_letters }}
            or waiting_since < {{ tidemark._sql('later', tidemark._sql('clock'), -seconds, 'second') }}
    {% endif %}
{% endtest %}
