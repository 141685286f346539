{# A query for the manifest under fixed names. Its cursor columns are named as the model's, or as in in_window. #}
{% macro _manifest(stream) %}
    {% set columns = stream.query.listed %}
    {% set scanned = (stream.query.scans | selectattr('manifest') | first).expressions %}
    {% set selected, missing = [], [] %}

    {% for cursor in stream.cursor %}
        {% set column = tidemark._find_column(columns, cursor.name)
            or tidemark._find_column(columns, scanned[loop.index0].split('.')[-1]) %}
        {% do selected.append('cast(' ~ column.sql ~ ' as ' ~ cursor.type ~ ') as ' ~ cursor.sql)
            if column else missing.append(cursor.name) %}
    {% endfor %}
    {% set extracted_at = tidemark._find_column(columns, 'extracted_at') %}
    {% do selected.append(tidemark._as_utc(extracted_at) ~ ' as _tidemark_extracted_at')
        if extracted_at else missing.append('extracted_at') %}
    {% for name in ['expected_rows', 'unreadable_rows'] %}
        {% set column = tidemark._find_column(columns, name) %}
        {% do selected.append(tidemark._cast(column.sql if column else 'null', 'integer') ~ ' as _tidemark_' ~ name) %}
    {% endfor %}
    {% for column in stream.scope if tidemark._lists_scopes(stream) %}
        {% do selected.append(
            tidemark._converted(tidemark._find_column(columns, column.name), column) ~ ' as ' ~ column.sql
        ) %}
    {% endfor %}

    {% if missing %}
        {% do tidemark._fail(stream.subject, 'the manifest ' ~ stream.query.manifest ~ ' has no column '
            ~ missing | join(' or ') ~ '. It needs the cursor and extracted_at. '
            ~ 'Columns: ' ~ columns | map(attribute='name') | join(', ') ~ '.') %}
    {% endif %}
    {{ return('select ' ~ selected | join(', ') ~ ' from ' ~ stream.query.manifest
        ~ (' where _tidemark_purged_at is null' if tidemark._find_column(columns, '_tidemark_purged_at') else '')) }}
{% endmacro %}


{# A query with the positions that a run can reach in a window: those of the manifest, or else of the rows. #}
{% macro _positions(stream, window) -%}
    select *
    from ({{ tidemark._manifest(stream) if stream.query.manifest else tidemark._read(stream, window) }}) as listed
    where {{ tidemark._within(stream, window) }}
{%- endmacro %}


{# Whether the manifest has a row for each scope that an extract speaks for. #}
{% macro _lists_scopes(stream) %}
    {% set listed = stream.query.listed | map(attribute='name') | map('lower') | list %}
    {{ return(stream.scope and not stream.scope | map(attribute='name') | map('lower') | reject('in', listed) | list) }}
{% endmacro %}


{# A query for the extracts in a window, in order. #}
{% macro _extracts(stream, window) -%}
    {%- set total = 'sum' if tidemark._lists_scopes(stream) else 'max' -%}
    select
        {{ tidemark._position_text(stream.cursor) }} as position,
        {%- if stream.query.manifest %}
        {{ tidemark._time_text('max(_tidemark_extracted_at)') }} as extracted_at,
        {{ total }}(_tidemark_expected_rows) as expected_rows,
        {{ total }}(_tidemark_unreadable_rows) as unreadable_rows,
        {%- elif stream.cursor[0].is_time %}
        {{ tidemark._time_text(tidemark._as_utc(stream.cursor[0])) }} as extracted_at,
        {%- endif %}
        count(*) over () as waiting
    from ({{ tidemark._positions(stream, window) }}) as extracts
    group by {{ tidemark._list(stream.cursor) }}
    order by {{ tidemark._list(stream.cursor, 'extracts') }}
{%- endmacro %}
