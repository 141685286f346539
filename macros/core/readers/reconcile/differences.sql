{#
    Compares two queries by key and value.
    A row per problem: the key, _tidemark_difference (missing, extra, different or duplicate) and _tidemark_columns.
    An expected text equal to `unknown` matches any value.
#}
{% macro _differences(key, columns, expected, actual, unknown=none) -%}
    {%- set keys = tidemark._list(key) -%}
    {%- set differing = [] -%}
    {%- for column in tidemark._loosely_matched(key) + columns -%}
        {%- set or_unknown = ' or expected.' ~ column.sql ~ ' is not distinct from ' ~ tidemark._literal(unknown)
            if unknown and column.kind == 'text' else '' -%}
        {%- set label = tojson(column.name) if modules.re.search('[^\\w ]', column.name) else column.name -%}
        {%- do differing.append('case when ' ~ tidemark._same([column], 'expected', 'actual') ~ or_unknown
            ~ " then '' else " ~ tidemark._literal(', ' ~ label) ~ ' end') -%}
    {%- endfor -%}

    with expected as (
        select {{ tidemark._list(key + columns) }}, true as _tidemark_exists from ({{ expected }}) as expected_rows
    ),

    actual as (
        select {{ tidemark._list(key + columns) }}, true as _tidemark_exists from ({{ actual }}) as actual_rows
    ),

    paired as (
        select
            {%- for column in key %}
            coalesce(expected.{{ column.sql }}, actual.{{ column.sql }}) as {{ column.sql }},
            {%- endfor %}
            case
                when actual._tidemark_exists is null then 'missing'
                when expected._tidemark_exists is null then 'extra'
                else 'different'
            end as _tidemark_difference,
            case
                when actual._tidemark_exists and expected._tidemark_exists
                    then substr({{ tidemark._concatenated(differing) }}, 3)
            end as _tidemark_columns
        from expected
        full outer join actual on {{ tidemark._match(key, 'expected', 'actual') }}
    )

    select * from paired where _tidemark_columns is distinct from ''
    {%- for side in ['expected', 'actual'] %}

    union all

    select {{ keys }}, 'duplicate', {{ tidemark._cast('null', 'text') }}
    from {{ side }}
    group by {{ keys }} having count(*) > 1
    {%- endfor %}
{%- endmacro %}


{# The live rows against a trusted relation, on `names`, or else on every column that both have and that counts. #}
{% macro _differences_from(stream, trusted, names=none) %}
    {% set available = tidemark._query_columns('select * from ' ~ trusted) %}
    {% set problems, compared = [], [] %}
    {% do tidemark._named_columns('unique_key', stream.key | map(attribute='name') | list, available, problems) %}
    {% do tidemark._named_columns('columns', names, available, problems) %}
    {% do tidemark._fail_on(stream.subject ~ ', compared with ' ~ trusted, problems) %}

    {% set wanted = tidemark._named_columns('columns', names, stream.columns, problems)
        or stream.payload + stream.version %}
    {% do tidemark._fail_on(stream.subject, problems) %}
    {% for column in wanted
        if column not in stream.key and (names or column not in stream.cursor)
        and tidemark._find_column(available, column.name) %}
        {% do compared.append(column) %}
    {% endfor %}

    {# Values keep their own type where both are of one kind: a cast to the stream's could round a difference away. #}
    {% set selected, paired = [], [] %}
    {% for column in stream.key + compared %}
        {% set given = tidemark._find_column(available, column.name) %}
        {% set are_numbers = given.kind in ('integer', 'number') and column.kind in ('integer', 'number') %}
        {% set value = given.sql if are_numbers or (given.kind == column.kind != 'other')
            else tidemark._converted(given, column) %}
        {% do selected.append(value ~ ' as ' ~ column.sql) %}
        {# Between two types of number, only the amount counts. #}
        {% do paired.append(dict(column, equality='exact') if are_numbers and given.type != column.type else column) %}
    {% endfor %}
    {% set flag = tidemark._find_column(available, '_tidemark_deleted')
        or (stream.deleted and tidemark._find_column(available, stream.deleted.name)) %}

    {{ return(tidemark._through('differences', stream, trusted, available, {
        'columns': compared | map(attribute='name') | list,
        'query': tidemark._differences(
            paired[:stream.key | length],
            paired[stream.key | length:],
            expected='select ' ~ selected | join(', ') ~ ' from ' ~ trusted
                ~ (' where not coalesce(' ~ flag.sql ~ ', false)' if flag else ''),
            actual='select * from ' ~ stream.table ~ ' where not _tidemark_deleted'
        ),
    })) }}
{% endmacro %}
