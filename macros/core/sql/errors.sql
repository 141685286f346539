{# Errors, warnings, and the words in them. #}

{#
    `needs` is what would let the run pass, if one command would: 'refresh', 'migrate' or 'reset'. It is 'engine' where
    this engine does not offer the operation, which `tidemark conformance` reports as refused.
#}
{% macro _fail(subject, message, needs=none) %}
    {% do exceptions.raise_compiler_error(
        'tidemark: ' ~ (subject ~ ': ' if subject else '') ~ message ~ tidemark._code(needs)
    ) %}
{% endmacro %}


{# It ends an error or a warning, so that `tidemark plan` need not read the words. #}
{% macro _code(needs) %}
    {{ return(' [needs_' ~ needs ~ ']' if needs else '') }}
{% endmacro %}


{# Raises every problem at once, so that one edit can fix them all. #}
{% macro _fail_on(subject, problems, needs=none) %}
    {% if problems | length == 1 %}
        {% do tidemark._fail(subject, problems[0], needs) %}
    {% elif problems %}
        {% do tidemark._fail(subject, (problems | length) ~ ' problems.\n- ' ~ problems | join('\n- '), needs) %}
    {% endif %}
{% endmacro %}


{# Under --warn-error a warning is raised, so in a run it waits until what it is about has been committed. #}
{% macro _warn(subject, message) %}
    {% do tidemark._memory().setdefault('_tidemark_warnings', []).append('tidemark: ' ~ subject ~ ': ' ~ message) %}
    {% do tidemark._give_warnings() if '_tidemark_statements' not in tidemark._memory() %}
{% endmacro %}


{% macro _give_warnings() %}
    {% for warning in tidemark._memory().pop('_tidemark_warnings', []) %}
        {% do exceptions.warn(warning) %}
    {% endfor %}
{% endmacro %}


{# " Did you mean 'x'?" for the choice that shares most letter pairs with the word, or nothing if none is close. #}
{% macro _suggestion(word, choices) %}
    {% set padded = ' ' ~ (word | string | lower) ~ ' ' %}
    {% set best = namespace(choice=none, score=0.4) %}
    {% for choice in choices %}
        {% set shared = [] %}
        {% for start in range(padded | length - 1) if padded[start:start + 2] in ' ' ~ choice | lower ~ ' ' %}
            {% do shared.append(start) %}
        {% endfor %}
        {% set score = 2 * (shared | length) / (padded | length + choice | length) %}
        {% if score > best.score %}
            {% set best.choice, best.score = choice, score %}
        {% endif %}
    {% endfor %}
    {{ return(" Did you mean '" ~ best.choice ~ "'?" if best.choice else '') }}
{% endmacro %}


{% macro _count(number, noun=none) %}
    {% set digits = modules.re.sub('(?<=\\d)(?<![.]\\d)(?=(?:\\d{3})+(?:[.]|$))', ',', number | string) %}
    {{ return(digits ~ (' ' ~ noun ~ ('' if number == 1 else 's') if noun else '')) }}
{% endmacro %}


{# A position for a message: a few of its partitions, or its inputs' batches. It may hold the data's terminal codes. #}
{% macro _shown(position) %}
    {% set text = modules.re.sub('": \\[(\\d+), (null|"[^"]+Z")]', '": \\1', position | string) %}
    {% set members = fromjson(position, {}) if text.startswith('{"') and text | length > 100 else {} %}
    {% if members | length > 8 %}
        {% set first = tojson(dict((members.items() | list)[:4])) %}
        {% set text = first[:-1] ~ ' and ' ~ tidemark._count(members | length - 4) ~ ' more}' %}
    {% endif %}
    {{ return('start' if position is none else modules.re.sub('[\\x00-\\x1f\\x7f-\\x9f]', '?', text)) }}
{% endmacro %}


{# The dbt command that calls a public macro on a stream. `arguments` are any others, as YAML. #}
{% macro _operation(name, stream_name, arguments=none) %}
    {{ return('dbt run-operation tidemark.' ~ name ~ " --args '{stream: " ~ stream_name
        ~ (', ' ~ arguments if arguments else '') ~ "}'") }}
{% endmacro %}
