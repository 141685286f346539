{#
    A sample of a table, and its columns with what the sample shows of each: in how many rows it is `filled`, and, for
    landed text, the `cast` that its values fit. `spelled` is its name as a person would write it in SQL.
#}
{% macro _profile(relation) %}
    {% set limit = 100000 %}
    {# The sample lasts for one transaction, which this opens. #}
    {% do tidemark._lock(relation, shared=true) %}
    {% set sample = tidemark._work_table(relation, 'sample', 'select * from ' ~ relation ~ ' limit ' ~ limit) %}
    {% set columns = tidemark._columns_of(relation) %}
    {% set profile = {
        'relation': relation,
        'sample': sample,
        'row_count': tidemark._value('select count(*) from ' ~ sample),
        'is_landed': true if tidemark._find_column(columns, '_tidemark_line')
            and tidemark._columns_of(tidemark._beside(relation, '__loads')) else false,
        'columns': [],
        'cautions': [],
    } %}
    {% if profile.row_count == limit %}
        {% do profile.cautions.append('Only the first ' ~ tidemark._count(limit, 'row') ~ ' were looked at.') %}
    {% endif %}

    {% set listing = tidemark._command_engine().keywords %}
    {% set keywords = tidemark._rows(listing) | map(attribute='word') | list if listing else none %}
    {% for column in columns %}
        {% set is_plain = keywords and column.name not in keywords
            and modules.re.fullmatch('[a-z_][a-z0-9_]*', column.name) %}
        {% do profile.columns.append(dict(
            tidemark._profile_column(profile, column),
            spelled=column.name if is_plain else column.sql,
            is_stored_as_text=column.kind == 'text'
        )) %}
    {% endfor %}
    {{ return(profile) }}
{% endmacro %}


{# Narrowest first. Each pattern takes less than its macro would: 007 is a code, and 01/02/2024 is ambiguous. #}
{% macro _guessable_casts() %}
    {% set whole = '-?(?:0|[1-9][0-9]{0,17})' %}
    {{ return([
        {'macro': 'cast_boolean', 'type': 'boolean', 'pattern': 'true|True|TRUE|false|False|FALSE'},
        {'macro': 'cast_integer', 'type': tidemark._type('integer'), 'pattern': whole},
        {'macro': 'cast_decimal', 'type': 'decimal', 'pattern': whole ~ '(?:[.][0-9]{1,6})?'},
        {'macro': 'cast_decimal', 'type': 'decimal', 'pattern': whole ~ '(?:[.][0-9]{1,18})?',
            'arguments': {'precision': 38, 'scale': 18}},
        {'macro': 'cast_date', 'type': 'date', 'pattern': tidemark._spelling('date')},
        {'macro': 'cast_timestamp', 'type': 'timestamp', 'pattern': tidemark._spelling('date')
            ~ '(?:[T ][0-2][0-9]:[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,6}0*)?)?(?:Z|[+-][0-9]{2}(?::?[0-9]{2})?)?)?'},
    ]) }}
{% endmacro %}


{% macro _profile_column(profile, column) %}
    {% set casts = tidemark._guessable_casts() if profile.is_landed and column.kind == 'text' else [] %}
    {% set query %}
        select
            {%- for cast in casts %}
            coalesce(sum(case when {{ tidemark._matches('content', cast.pattern) }} then found end), 0)
                as fits_{{ loop.index }},
            {%- endfor %}
            coalesce(sum(found), 0) as filled
        from (
            select {{ tidemark._trimmed(column.sql) }} as content, count(*) as found
            from {{ profile.sample }}
            group by 1
        ) as contents
        where content <> ''
    {% endset %}
    {% set counts = tidemark._row(query) %}
    {% set fits = (counts.values() | list)[:-1] %}
    {% set most = fits | max if fits else 0 %}

    {# As text, 10 sorts before 9, so a column that orders rows is cast even if that sets a few of them aside. #}
    {% set known = tidemark._known_columns() %}
    {% set orders_rows = column.name in known.arrival + known.log_position + known.counter + known.changed_at %}
    {% if not most or not (most == counts.filled or (orders_rows and most > counts.filled / 2)) %}
        {{ return(dict(column, filled=counts.filled, cast=none)) }}
    {% endif %}

    {% set cast = casts[fits.index(most)] %}
    {% if most < counts.filled %}
        {% do profile.cautions.append(column.name ~ ' is not a ' ~ cast.type ~ ' in '
            ~ tidemark._count(counts.filled - most, 'row') ~ ', which will be quarantined.') %}
    {% endif %}
    {{ return(dict(tidemark._column(column.name, cast.type), filled=counts.filled, cast=cast)) }}
{% endmacro %}
