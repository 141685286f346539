{% macro at_batch(stream, batch) -%}
    {%- set opened = tidemark._open_for_reading(stream) -%}
    {%- if not opened -%}
        {{ return(stream | string) }}
    {%- endif -%}

    {#- A batch yet to come would give another answer tomorrow. -#}
    {%- set number = batch | int if tidemark._full_match('\\d+', batch | string) else batch | string -%}
    {%- set up_to = 0 if number == 0 else tidemark._ledger_row(opened, number).batch -%}
    {%- do tidemark._require_unpruned(opened, up_to, 'batch ' ~ up_to ~ ' is no longer known.') if up_to -%}
    ({{ tidemark._state_from_journal(opened, up_to=up_to) }})
{%- endmacro %}
