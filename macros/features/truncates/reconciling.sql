{# The query `rows`, for the newest row of each key in the source, without those that a truncate has deleted. #}
{% macro _without_truncated_rows(stream, state, is_discarded, rows) -%}
    select untruncated.*
    from ({{ rows }}) as untruncated
    left join ({{ tidemark._last_truncate(stream, state, is_discarded) }}) as last_truncate
        on {{ tidemark._truncates_row(stream, 'last_truncate', 'untruncated') }}
    where last_truncate.{{ stream.version[0].sql }} is null
{%- endmacro %}


{# A query for the highest truncate of each scope: among `source_rows`, or recorded where the source no longer is. #}
{% macro _last_truncate(stream, state, is_discarded) -%}
    {%- set identity = tidemark._list(tidemark._truncate_identity(stream)) -%}
    {%- set standing = tidemark._recorded_truncates(stream, state) -%}
    {%- set retracted = tidemark._recorded_truncates(stream, state, ['retracted', 'undecided']) -%}
    {%- set truncates -%}
        select {{ identity }} from source_rows as given
        where
            {{ tidemark._is_truncate(stream, 'given') }} and _tidemark_problem is null
            and ({{ tidemark._is_truncate(stream, 'given', standing) }} or not (
                _tidemark_is_aside or _tidemark_is_unread or {{ tidemark._is_truncate(stream, 'given', retracted) }}
            ))

        union all

        select {{ identity }} from ({{ tidemark._truncate_rows(stream, standing) }}) as stored
        where {{ is_discarded }} or {{ tidemark._is_from_elsewhere(stream, state, 'stored') }}
    {%- endset -%}
    {{ tidemark._highest_truncates(stream, truncates) }}
{%- endmacro %}
