{#
    What is stored has no collation. If the query's key has one that overlooks case or accents, a change to 'A' would
    leave the row of 'a' standing, and no later row of a log would end it. So a second spelling stops the run.
#}

{% macro _read_changes(stream, window, is_rebuild=false) %}
    {% set rows = tidemark._read(stream, window) %}
    {% do tidemark._require_spelled_alike(stream, rows, is_rebuild) %}
    {{ return(rows) }}
{% endmacro %}


{% macro _require_spelled_alike(stream, rows, is_rebuild=false) %}
    {% set collated = tidemark._loosely_collated(stream.key, tidemark._read(stream)) %}
    {% do tidemark._require_one_spelling(stream, rows, collated, is_rebuild) if collated %}
{% endmacro %}


{# A spelling that is stored already passes. A rebuild ends those that the query no longer gives. #}
{% macro _require_one_spelling(stream, rows, collated, is_rebuild) %}
    {% set key = tidemark._list(stream.key) %}
    {% for column in collated %}
        {% set spelling = tidemark._sql('uncollated', column.sql) ~ ' as _tidemark_spelling' %}
        {% set query %}
            with given as (select distinct {{ key }}, {{ spelling }} from ({{ rows }}) as source_row),

            spelled as (
                select *, 0 as _tidemark_is_stored from given
                {%- if not is_rebuild %}
                union all
                select {{ key }}, {{ spelling }}, 1 from {{ tidemark._states(stream, 'given') }} as stored
                {%- endif %}
            )

            select one._tidemark_spelling as one, other._tidemark_spelling as other
            from given as one
            inner join spelled as other on {{ tidemark._match(stream.key, 'one', 'other') }}
            where
                one._tidemark_spelling <> other._tidemark_spelling
                and not exists (
                    select 1 from spelled as known
                    where
                        {{ tidemark._match(stream.key, 'one', 'known') }}
                        and known._tidemark_spelling = one._tidemark_spelling and known._tidemark_is_stored = 1
                )
            order by one._tidemark_spelling, other._tidemark_spelling
            limit 1
        {% endset %}
        {% set found = tidemark._row(query, 'Look for a key with two spellings.') %}
        {% do tidemark._fail(stream.subject, 'its key ' ~ column.name ~ " has '" ~ tidemark._shown(found.one)
            ~ "' and '" ~ tidemark._shown(found.other) ~ "', which its collation takes for one key, but which would be "
            ~ 'stored as two. Select it in one spelling, such as lower(' ~ column.name ~ '), and run with '
            ~ '--full-refresh. To keep them apart, select ' ~ tidemark._sql('uncollated', column.name) ~ '.'
        ) if found %}
    {% endfor %}
{% endmacro %}
