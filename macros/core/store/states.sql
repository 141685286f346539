{#
    A key's state is in one of two tables. A live row is in the stream's `table`, and a delete among its `tombstones`.
    A stream that is only read may have no `tombstones`, and all its states in `table`. So a query for the live rows
    reads `table` where not _tidemark_deleted, and any other query reads _states.
#}

{# A subquery of every key's state, or those of the relation `keys`. A join is planned badly without that. #}
{% macro _states(stream, keys=none) -%}
    {%- set names = tidemark._stored_names(stream, 'table') | join(', ') -%}
    (
        {%- for table in [stream.table, stream.tombstones] if table %}
        select {{ names }} from {{ table }} as key_state
        {{- ' where ' ~ tidemark._is_among(stream.key, keys, 'key_state') if keys }}
        {{- '\n        union all' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}


{% macro _tombstones(stream) -%}
    (select * from {{ stream.tombstones or stream.table }} as key_state where _tidemark_deleted)
{%- endmacro %}
