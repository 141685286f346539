{# The engine's spelling of 'text', 'integer', 'boolean', 'timestamp' or 'zoned', or of a type of standard SQL. #}
{% macro _type(name) %}
    {% set engine = _tidemark_engine or tidemark._engine() %}
    {% if engine.decimal and name.startswith('decimal(') %}
        {% set digits = modules.re.findall('\\d+', name) + [0] %}
        {{ return(tidemark._sql('decimal', digits[0] | int, digits[1] | int)) }}
    {% endif %}
    {{ return(engine.types.get(name, name)) }}
{% endmacro %}


{# A name in lower case means what it would mean bare, as Tidemark's queries spell it, unless it `is_exact`. #}
{% macro _quote(name, is_exact=false) %}
    {% set engine = _tidemark_engine or tidemark._engine() %}
    {% set name = name | upper if engine.folds_to_upper and name == name | lower and not is_exact else name %}
    {{ return(engine.quote ~ name | replace(engine.quote, engine.quote * 2) ~ engine.quote) }}
{% endmacro %}


{#
    A column: its `name`, that name quoted as `sql`, its `type` as the engine spells it, and what follows from that.
    Its type is recognised only by its `standard` name. Its `kind` is integer, number, zoned, timestamp, date, text,
    boolean or other. Its `equality` says what `=` may overlook in it, for _telling_forms.
#}
{% macro _column(name, type) %}
    {% set known = _tidemark_types or tidemark._memory().setdefault('_tidemark_types', {}) %}
    {% do known.update({type: tidemark._facts_of_type(type)}) if type not in known %}
    {{ return(dict({'name': name, 'sql': tidemark._quote(name)}, **known[type])) }}
{% endmacro %}


{% macro _retyped(column, type) %}
    {{ return(dict(tidemark._column(column.name, type), sql=column.sql)) }}
{% endmacro %}


{# Columns that an engine which `folds_to_upper` has listed, under the names that they have on every other. #}
{% macro _unfolded(columns) %}
    {% set names, unfolded = columns | map(attribute='name') | list, [] %}
    {% for name, column in zip(names, columns) %}
        {% set is_folded = name == name | upper and name | lower not in names %}
        {% do unfolded.append(
            dict(column, name=name | lower if is_folded else name, sql=tidemark._quote(name, is_exact=true))
        ) %}
    {% endfor %}
    {{ return(unfolded) }}
{% endmacro %}


{% macro _standard_type(type) %}
    {% for pattern, name in tidemark._engine().standard_types.items() if tidemark._full_match(pattern, type | lower) %}
        {{ return(modules.re.sub('^(?:' ~ pattern ~ ')$', name, type | lower)) }}
    {% endfor %}
    {{ return(type) }}
{% endmacro %}


{% macro _facts_of_type(type) %}
    {% set standard = tidemark._standard_type(type) if tidemark._engine().standard_types else type %}
    {% set lowered = standard | lower %}
    {% set kinds = [
        ('other', '\\]$|^(array|map|row|struct)\\b'),
        ('integer', '^u?(tiny|small|big|huge)?int(eger)?$|^(decimal|numeric)\\(\\d+, ?0\\)$'),
        ('number', '^(decimal|numeric|double|real|float)'),
        ('zoned', '^timestamp.* with time zone$'),
        ('timestamp', '^timestamp'),
        ('date', '^date$'),
        ('text', '^(text|varchar|char|character)($|[ (])'),
        ('boolean', '^boolean$'),
        ('other', ''),
    ] %}
    {# Nested types have no order on Trino, which alone spells them in lower case. #}
    {% set unordered = '^(?i:json|xml|point|polygon|path|line|lseg|box|circle)\\b|^(array|map|row)\\(' %}
    {% for kind, pattern in kinds if modules.re.search(pattern, lowered) %}
        {{ return({
            'type': type,
            'standard': lowered,
            'kind': kind,
            'is_time': kind in ('zoned', 'timestamp', 'date'),
            'is_unsigned': kind == 'integer' and lowered.startswith('u'),
            'lacks_equality': modules.re.search(unordered, standard) is not none,
            'equality': tidemark._equality(standard) if kind in ('number', 'other')
                else 'collated' if kind == 'text' else 'exact',
        }) }}
    {% endfor %}
{% endmacro %}


{% macro _equality(type) %}
    {% for equality, pattern in [
        ('float', '(?i:real|float|double|double precision)$'),
        ('scaled', 'numeric$'),
        ('collated', '(text|character varying[(\\d)]*)\\[]$'),
        ('exact', '(?i:(u?(tiny|small|big|huge)?int(eger)?|(decimal|numeric)\\(.*\\)|boolean|date|uuid|blob|bytea'
            ~ '|varbinary|time(stamp)?([ (_].*)?|enum\\(.*\\))(\\[\\d*])*$)'),
        ('nested', '(STRUCT|MAP|UNION)\\(|[A-Z]+(\\[\\d*])+$|VARIANT$'),
        ('unknown', ''),
    ] if modules.re.search('^(?:' ~ pattern ~ ')', type) %}
        {{ return(equality) }}
    {% endfor %}
{% endmacro %}


{# Whether every value of the column `narrow` fits the column `wide`, and reads the same there. #}
{% macro _holds(wide, narrow) %}
    {% set room, need = tidemark._capacity(wide), tidemark._capacity(narrow) %}
    {% if room.family != need.family %}
        {{ return(false) }}
    {% elif room.family == 'labels' %}
        {# In the same order, since they sort by it. #}
        {{ return(room.labels | select('in', need.labels) | list == need.labels) }}
    {% endif %}
    {{ return(room.size >= need.size and room.scale >= need.scale) }}
{% endmacro %}


{# Whether a cast of the column `given` to the type of `column` can only be exact, or fail. #}
{% macro _never_rounds(column, given) %}
    {% set room, need = tidemark._capacity(column), tidemark._capacity(given) %}
    {{ return(room.family == need.family == 'exact' and room.scale >= need.scale) }}
{% endmacro %}


{# How much a column's type holds. Types of one `family` differ only in `size` and `scale`, or in their `labels`. #}
{% macro _capacity(column) %}
    {% set type, unlimited = column.standard, 2 ** 31 %}
    {% set given = modules.re.findall('-?\\d+', type) | map('int') | list %}
    {% set integer_digits = {'tinyint': 3, 'smallint': 5, 'integer': 10, 'bigint': 19, 'hugeint': 39} %}
    {% set second_digits = {'timestamp_s': 0, 'timestamp_ms': 3} %}
    {% if column.kind == 'text' %}
        {% set is_padded = modules.re.search('^char(acter)?\\(', type) %}
        {% set capacity = ('padded' if is_padded else 'text', given[0] if given else unlimited, 0) %}
    {% elif type in integer_digits %}
        {# The half digit: an integer type holds only some of the numbers of its length. #}
        {% set capacity = ('exact', integer_digits[type] - 0.5, 0) %}
    {% elif tidemark._full_match('(decimal|numeric)(\\(.*\\))?', type) %}
        {% set capacity = ('exact', given[0] - given[1], given[1]) if given else ('exact', unlimited, unlimited) %}
    {% elif column.equality == 'float' %}
        {% set capacity = ('float', 2 if 'double' in type else 1, 0) %}
    {% elif column.kind in ('timestamp', 'zoned') and type != 'timestamp_ns' %}
        {# Nanoseconds reach over fewer years, so they are a family of their own. #}
        {% set capacity = (column.kind, 0, given[0] if given else second_digits.get(type, 6)) %}
    {% elif tidemark._full_match('(?s)enum\\(.*\\)', type) %}
        {{ return({'family': 'labels', 'labels': modules.re.findall("'(?:[^']|'')*'", column.type)}) }}
    {% else %}
        {% set capacity = (column.type, 0, 0) %}
    {% endif %}
    {{ return(dict(zip(['family', 'size', 'scale'], capacity))) }}
{% endmacro %}


{# The column `one` in the least type that also holds every value of `other`; none if there is no such type. #}
{% macro _holding_both(one, other) %}
    {% set first, second = tidemark._capacity(one), tidemark._capacity(other) %}
    {% if first.family == second.family == 'exact' %}
        {% set scale = [first.scale, second.scale] | max %}
        {% set digits = [first.size, second.size] | max | round(0, 'ceil') | int + scale %}
        {% if digits <= tidemark._engine().most_digits %}
            {{ return(tidemark._retyped(one, tidemark._type('decimal(' ~ digits ~ ',' ~ scale ~ ')'))) }}
        {% endif %}
    {% elif first.family == second.family == 'labels' %}
        {% set labels = first.labels | reject('in', second.labels) | list + second.labels %}
        {{ return(tidemark._retyped(one, 'ENUM(' ~ labels | join(', ') ~ ')')) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}
