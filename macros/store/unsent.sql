{# Values that the source did not send, in place of which it puts the text of the setting `unavailable`. #}

{# Those of `columns` that can say so. #}
{% macro _unsendable(unavailable, columns) %}
    {{ return(columns | selectattr('kind', 'equalto', 'text') | list if unavailable else []) }}
{% endmacro %}


{# What stands in one of them for a value that was not sent. #}
{% macro _unsent_marker(stream, column) %}
    {{ return(tidemark._literal(stream.settings.unavailable)) }}
{% endmacro %}


{# A select list of the row `alias`. Where `when` holds, an unsent value is replaced by its SQL in `earlier`. #}
{% macro _filled_row(stream, alias, earlier, when) -%}
    {%- for column in stream.row %}
        {%- set value = alias ~ '.' ~ column.sql %}
        {%- if column in stream.unsendable %}
        case
            when {{ value }} = {{ tidemark._unsent_marker(stream, column) }} and {{ when }}
                then {{ earlier[stream.unsendable.index(column)] }}
            else {{ value }}
        end as {{ column.sql }}
        {%- else %}
        {{ value }}
        {%- endif %}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#
    The journal of a log keeps "not sent" as it came, since a lower version may yet arrive or be retracted. This puts
    in the value from the nearest live version below, and by default leaves out an entry that has none.
#}
{% macro _filled(stream, entries, partition, carried=['_tidemark_batch'], keep_unfilled=false) -%}
    {%- if not (stream.unsendable and stream.version) -%}
        {{ return(entries) }}
    {%- endif -%}
    {%- set partition, order = tidemark._list(partition), tidemark._list(stream.order) -%}
    {%- set last_sent, has_value = [], [] -%}
    {%- for column in stream.unsendable -%}
        {%- set times_sent = '_tidemark_sent_' ~ loop.index -%}
        {%- do last_sent.append(
            'first_value(' ~ column.sql ~ ') over (partition by ' ~ partition ~ ', ' ~ times_sent ~ ' order by '
                ~ order ~ ')'
        ) -%}
        {%- do has_value.append(times_sent ~ ' > 0') -%}
    {%- endfor -%}

    select *
    from (
        select
            {{ tidemark._filled_row(stream, 'counted', last_sent, when='not _tidemark_deleted') }},
            {{ carried | join(', ') }},
            _tidemark_deleted or ({{ has_value | join(' and ') }}) as _tidemark_is_filled
        from (
            select
                raw.*
                {%- for column in stream.unsendable %},
                count(case
                    when {{ column.sql }} is distinct from {{ tidemark._unsent_marker(stream, column) }}
                        and not _tidemark_deleted then 1
                end) over (
                    partition by {{ partition }} order by {{ order }} rows unbounded preceding
                ) as _tidemark_sent_{{ loop.index }}
                {%- endfor %}
            from ({{ entries }}) as raw
        ) as counted
    ) as filled
    {%- if not keep_unfilled %}
    where _tidemark_is_filled
    {%- endif %}
{%- endmacro %}


{# Branches of a CASE that say which value of the row `staged` was not sent. #}
{% macro _unsent_reasons(stream) -%}
    {%- for column in stream.unsendable %}
        when staged.{{ column.sql }} = {{ tidemark._unsent_marker(stream, column) }}
            then {{ tidemark._literal(column.name ~ ' was not sent, and no earlier value is known') }}
    {%- endfor %}
{%- endmacro %}
