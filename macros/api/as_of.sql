{% macro as_of(history, valid_at=none, known_at=none) -%}
    (
        select * from {{ tidemark._aliased(history, 'belief') }}
        where {{ tidemark._holds_at('belief', valid_at, known_at) }}
    )
{%- endmacro %}
