{% macro join_as_of(history, alias, on, valid_at, known_at=none) -%}
    left join {{ tidemark._aliased(history, alias) }}
        on ({{ on }}) and {{ tidemark._holds_at(alias, valid_at, known_at) }}
{%- endmacro %}
