{% macro at_batch(stream, batch) -%}
    {%- set opened = tidemark._open_for_reading(stream) -%}
    {%- if not opened -%}
        {{ return(stream | string) }}
    {%- endif -%}

    {#- A batch yet to come would give another answer tomorrow. -#}
    {%- set number = batch | int if tidemark._full_match('\\d+', batch | string) else batch | string -%}
    {%- set row = {'batch': 0} if number == 0 else tidemark._ledger_row(opened, number) -%}
    {%- do tidemark._require_unpruned(opened, number, 'batch ' ~ number ~ ' is no longer known.') if number -%}
    {%- set state = tidemark._state_from_journal(tidemark._as_ranked_at(opened, row), up_to=row.batch) -%}
    {{ tidemark._filtered_like(stream, state) }}
{%- endmacro %}
