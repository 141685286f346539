{#
    The `digest` and number of staged `rows`. The columns go by name, so that their order does not count; and by their
    old one, so that a rename makes no extract a new one.
#}
{% macro _digest(stream, rows) %}
    {% set dating = stream.place + stream.version if stream.version else [stream.published_at] | select | list %}
    {% set named = [] %}
    {% for column in (stream.key + dating + stream.content) | unique(case_sensitive=true, attribute='name') %}
        {% do named.append(dict(column, name=stream.former_names.get(column.name | lower, column.name))) %}
    {% endfor %}
    {% set columns = named | sort(attribute='name') %}
    {% set sums = tidemark._row(tidemark._sql('hash_sums', tidemark._row_text(columns), rows), 'Digest the rows.') %}
    {% set names = columns | map(attribute='name') | list %}
    {{ return({
        'digest': local_md5(tidemark._json([names, sums.row_count, sums.high, sums.low])),
        'rows': sums.row_count,
    }) }}
{% endmacro %}
