{% macro as_of(history, valid_at=none, known_at=none) -%}
    {%- do tidemark._require_kept(history, [valid_at, known_at]) -%}
    (
        select * from {{ tidemark._aliased(history, 'belief') }}
        where {{ tidemark._holds_at('belief', valid_at, known_at) }}
    )
{%- endmacro %}
