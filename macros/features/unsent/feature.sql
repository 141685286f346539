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


{# A value that was not sent is unknown to a check, which therefore cannot fail on it. #}
{% macro _with_unsent_values(stream) %}
    {% set placeholder, sent, checks = stream.settings.unavailable, [], {} %}
    {% set inherited = (stream.payload + stream.ignore_changes) | selectattr('kind', 'equalto', 'text') | list %}
    {% for column in inherited if stream.checks %}
        {% set value = 'nullif(source.' ~ column.sql ~ ', ' ~ tidemark._literal(placeholder) ~ ')' %}
        {% do sent.append(value ~ ' as ' ~ column.sql) %}
    {% endfor %}
    {% for name, predicate in stream.checks.items() if sent %}
        {% do checks.update({name: 'select (' ~ predicate ~ '\n) from (select ' ~ sent | join(', ') ~ ') as sent'}) %}
    {% endfor %}
    {{ return(dict(stream, inherited=inherited, placeholder=placeholder, checks=checks or stream.checks)) }}
{% endmacro %}
