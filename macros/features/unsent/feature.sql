{# Values that the source did not send, in place of which it puts a text. Each is taken from an earlier row. #}
{% macro _unsent() %}
    {{ return({
        'settings': {'unavailable': {
            'about': 'The text that the source puts in place of a value that it did not send.',
            'takes': 'text', 'give': 'the text that the source puts in place of a value it did not send',
            'judges': true, 'reads_stored': true, 'not_in': {'derived': 'its inputs have filled those values'},
            'steps': {
                'bind': tidemark._with_unsent_values,
                'after_judging': tidemark._with_unsent_judged,
                'lacks_value': tidemark._lacks_a_value,
                'fill_entries': tidemark._with_last_sent,
                'fill_extract': tidemark._with_unsent_of_extract,
            },
        }},
        'problems': {'unsent': '% was not sent, and no earlier value is known'},
    }) }}
{% endmacro %}


{% macro _with_unsent_values(stream) %}
    {{ return(dict(
        stream,
        inherited=(stream.payload + stream.ignore_changes) | selectattr('kind', 'equalto', 'text') | list,
        placeholder=stream.settings.unavailable,
        as_checked=tidemark._with_unsent_as_null if stream.checks else none
    )) }}
{% endmacro %}


{# A value that was not sent is unknown to a check, which therefore cannot fail on it. #}
{% macro _with_unsent_as_null(stream, rows, columns) %}
    {% set checks, selected, given = stream.checks.values() | join(' ') | lower, [], [] %}
    {% for column in columns %}
        {% if column.sql[1:-1] | lower in checks and tidemark._find_column(stream.inherited, column.name) %}
            {% set sent = 'nullif(' ~ column.sql ~ ', ' ~ tidemark._literal(stream.placeholder) ~ ')' %}
            {% do given.append(dict(column, sql='_tidemark_given_' ~ loop.index)) %}
            {% do selected.extend([sent ~ ' as ' ~ column.sql, column.sql ~ ' as ' ~ given[-1].sql]) %}
        {% else %}
            {% do given.append(column) %}
            {% do selected.append(column.sql) %}
        {% endif %}
    {% endfor %}
    {{ return(['select ' ~ selected | join(', ') ~ ' from (\n' ~ rows ~ '\n) as given', given]) }}
{% endmacro %}
