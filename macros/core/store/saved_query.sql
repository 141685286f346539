{#
    The table that keeps a model's compiled SQL, which tests and commands then run. Its seal is an empty column that is
    named after the digest of that SQL. Only the table's owner can rename a column, so the right to write rows is not
    enough to have SQL run by another user.
#}

{% macro _saved_query_columns(seal='_seal_') %}
    {{ return({'query': 'text', 'transform_version': 'text', seal: 'text'}) }}
{% endmacro %}


{# It ends in the `basis` of a settled stream, which the catalog alone therefore shows. #}
{% macro _seal_of(sql) %}
    {% set basis = modules.re.findall('^/[*] tidemark:settled [{]"basis": "([0-9a-f]{24})"', sql or '') | join %}
    {{ return('_seal_' ~ local_md5(sql or '') ~ basis) }}
{% endmacro %}


{% macro _seal_among(names) %}
    {% for name in names if name.startswith('_seal_') %}
        {{ return(name) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _saved_query_rows(stream) %}
    {{ return(tidemark._rows('select * from ' ~ stream.saved_query, 'Read the query that ran last.')) }}
{% endmacro %}


{# The row that a run wrote, or none. A table of an earlier release has no seal until its model next runs. #}
{% macro _sealed_among(rows) %}
    {% for row in rows if tidemark._seal_of(row.query) in row or (rows == [row] and not tidemark._seal_among(row)) %}
        {{ return(row) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The `query` that ran last and its `transform_version`; or none, if the stream has not read its source yet. #}
{% macro _saved_query(stream) %}
    {% set rows = tidemark._saved_query_rows(stream)
        if stream.is_query_saved or tidemark._columns_of(stream.saved_query) else [] %}
    {% set saved = tidemark._sealed_among(rows) %}
    {% if rows and not saved %}
        {% do tidemark._fail(stream.subject, stream.saved_query ~ ' does not hold the SQL that its last run saved, so '
            ~ 'that is not run. Run `dbt run --select ' ~ tidemark._selector(stream.node) ~ '` to save it anew.') %}
    {% endif %}
    {{ return(saved) }}
{% endmacro %}


{% macro _write_saved_query(stream, saved) %}
    {% set table, seal = stream.saved_query, tidemark._seal_of(saved.query) %}
    {% set old = tidemark._seal_among(tidemark._columns_of(table) | map(attribute='name')) %}
    {% call tidemark._together() %}
        {% do tidemark._alter(table, 'rename column ' ~ tidemark._quote(old) ~ ' to ' ~ seal if old
            else 'add column ' ~ seal ~ ' ' ~ tidemark._type('text')) if old != seal %}
        {% do tidemark._execute('delete from ' ~ table ~ ' where true', 'Forget the query that ran last.') %}
        {% do tidemark._insert_rows(
            table, tidemark._saved_query_columns(seal), [saved], 'Keep the query, for tests and commands.'
        ) %}
    {% endcall %}
{% endmacro %}
