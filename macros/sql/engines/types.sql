{# The engine's spelling of 'text', 'integer', 'boolean', 'timestamp' or 'zoned', or of a type of standard SQL. #}
{% macro _type(name) %}
    {{ return(tidemark._engine().types.get(name, name)) }}
{% endmacro %}


{% macro _quote(name) %}
    {% set quote = tidemark._engine().quote %}
    {{ return(quote ~ name | replace(quote, quote * 2) ~ quote) }}
{% endmacro %}


{#
    A column: its `name`, that name quoted as `sql`, its `type` as the engine spells it, and what follows from that.
    Its `kind` is integer, number, zoned, timestamp, date, text, boolean or other.
#}
{% macro _column(name, type) %}
    {% set lowered = type | lower %}
    {% set kinds = [
        ('other', '\\]$|^(array|map|row|struct)\\b'),
        ('integer', '^u?(tiny|small|big|huge)?int(eger)?$|^(decimal|numeric)\\(\\d+, ?0\\)$'),
        ('number', '^(decimal|numeric|double|real|float)'),
        ('zoned', '^timestamp.* with time zone$'),
        ('timestamp', '^timestamp'),
        ('date', '^date$'),
        ('text', '^(text|varchar|char)'),
        ('boolean', '^boolean$'),
        ('other', ''),
    ] %}
    {# Nested types have no order on Trino, which alone spells them in lower case. #}
    {% set unordered = '(?i:json|xml|point|polygon|path|line|lseg|box|circle)\\b|(array|map|row)\\(' %}
    {% for kind, pattern in kinds if modules.re.search(pattern, lowered) %}
        {{ return({
            'name': name,
            'sql': tidemark._quote(name),
            'type': type,
            'kind': kind,
            'is_time': kind in ('zoned', 'timestamp', 'date'),
            'is_unsigned': kind == 'integer' and lowered.startswith('u'),
            'lacks_equality': modules.re.match(unordered, type) is not none,
        }) }}
    {% endfor %}
{% endmacro %}


{# Whether every value of the column `narrow` fits the column `wide`. #}
{% macro _holds(wide, narrow) %}
    {% set integer_digits = {'tinyint': 3, 'smallint': 5, 'integer': 10, 'bigint': 19, 'hugeint': 39} %}
    {% set capacities = [] %}
    {% for column in [wide, narrow] %}
        {% set type = column.type | lower %}
        {% set size = modules.re.findall('\\d+', type) | map('int') | list %}
        {% if column.kind == 'text' %}
            {% do capacities.append(('text', size[0] if size else 2 ** 31, 0)) %}
        {% elif type in integer_digits %}
            {# The half digit: an integer type holds only some of the numbers of its length. #}
            {% do capacities.append(('exact', integer_digits[type] - 0.5, 0)) %}
        {% elif type.startswith(('decimal', 'numeric')) and column.kind != 'other' %}
            {% do capacities.append(('exact', size[0] - size[1], size[1]) if size else ('exact', 2 ** 31, 2 ** 31)) %}
        {% elif type in ('real', 'float', 'double', 'double precision') %}
            {% do capacities.append(('float', 2 if 'double' in type else 1, 0)) %}
        {% endif %}
    {% endfor %}
    {% if capacities | length < 2 %}
        {{ return(false) }}
    {% endif %}
    {% set room, need = capacities %}
    {{ return(room[0] == need[0] and room[1] >= need[1] and room[2] >= need[2]) }}
{% endmacro %}
