{# A quick way to see that rows may have changed. It is never proof that they have, and is not for long keeping. #}

{# SQL for a number of about 32 bits that follows from a row's `columns`. #}
{% macro _row_hash(columns, alias=none) %}
    {{ return(tidemark._sql('row_hash', columns, alias) or tidemark._cast(
        'translate(substr(' ~ tidemark._sql('md5', tidemark._row_text(columns, alias)) ~ ", 1, 9), 'abcdef', '012345')",
        'integer'
    )) }}
{% endmacro %}


{# An aggregate of such a `hash`, whatever the order of the rows: their count and its sum, as text. #}
{% macro _checksum(hash, condition=none) %}
    {% set counted = 'case when ' ~ condition ~ ' then ' ~ hash ~ ' end' if condition else hash %}
    {{ return(tidemark._cast('count(' ~ (counted if condition else '*') ~ ')', 'text') ~ " || ':' || "
        ~ tidemark._cast('coalesce(sum(' ~ counted ~ '), 0)', 'text')) }}
{% endmacro %}


{# No two rows encode alike: a number, time or boolean ends at a comma, and any other value goes in with its length. #}
{% macro _row_text(columns, alias=none) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% set text = tidemark._as_text(column, alias) %}
        {% if column.kind in ('text', 'other') %}
            {% set text = tidemark._sql('uncollated', text) %}
            {% do parts.extend(['coalesce(' ~ tidemark._cast('length(' ~ text ~ ')', 'text') ~ ", '')", "':'"]) %}
            {% do parts.append('coalesce(' ~ text ~ ", '')") %}
        {% else %}
            {% do parts.extend(['coalesce(' ~ text ~ ", '')", "','"]) %}
        {% endif %}
    {% endfor %}
    {{ return(tidemark._concatenated(parts)) }}
{% endmacro %}
