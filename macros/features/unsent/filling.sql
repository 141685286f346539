{# A select list of the row `alias`. Where `when` holds, an unsent value is replaced by its SQL in `earlier`. #}
{% macro _filled_row(stream, alias, earlier, when) -%}
    {%- for column in stream.row %}
        {%- set value = alias ~ '.' ~ column.sql %}
        {%- if column in stream.inherited %}
        case
            when {{ value }} = {{ tidemark._literal(stream.placeholder) }} and {{ when }}
                then {{ earlier[stream.inherited.index(column)] }}
            else {{ value }}
        end as {{ column.sql }}
        {%- else %}
        {{ value }}
        {%- endif %}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#
    The journal of a log keeps "not sent" as it came, since a lower version may yet arrive or be retracted. This puts
    in the value from the nearest version below that has it, unless a tombstone is nearer.
#}
{% macro _with_last_sent(stream, partition, carried, keep_unfilled, entries) -%}
    {%- if not (stream.inherited and stream.version) -%}
        {{ return(entries) }}
    {%- endif -%}
    {%- set partition, order = tidemark._list(partition), tidemark._list(stream.order) -%}
    {%- set in_order = '(partition by ' ~ partition ~ ' order by ' ~ order ~ ')' -%}
    {%- set so_far = '(partition by ' ~ partition ~ ', _tidemark_life order by ' ~ order
        ~ ' rows unbounded preceding)' -%}
    {#- Behind its row's number, which always has 13 digits, the last value sent is the highest. NULL is the marker. -#}
    {%- set last_sent = [] -%}
    {%- for column in stream.inherited -%}
        {%- set marker = tidemark._literal(stream.placeholder) -%}
        {%- set numbered = 'max(case when not _tidemark_deleted and ' ~ column.sql ~ ' is distinct from ' ~ marker
            ~ " then _tidemark_number || ':' || coalesce(" ~ tidemark._cast(column.sql, 'text') ~ ', ' ~ marker
            ~ ') end) over ' ~ so_far -%}
        {%- do last_sent.append('case when ' ~ numbered ~ ' is null then ' ~ column.sql
            ~ ' else cast(nullif(substr(' ~ numbered ~ ', 15), ' ~ marker ~ ') as ' ~ column.type ~ ') end') -%}
    {%- endfor -%}

    select *
    from (
        select
            {{ tidemark._filled_row(stream, 'counted', last_sent, when='not _tidemark_deleted') }},
            {{ carried | join(', ') }}
        from (
            select
                unfilled.*,
                {{ tidemark._cast('1000000000000 + row_number() over ' ~ in_order, 'text') }} as _tidemark_number,
                count(case when _tidemark_deleted and _tidemark_batch = _tidemark_newest then 1 end) over {{ in_order }}
                    as _tidemark_life
            from (
                -- A tombstone that was corrected since has ended nothing.
                select
                    entry.*,
                    max(_tidemark_batch) over (partition by {{ partition }}, {{ tidemark._list(stream.version) }})
                        as _tidemark_newest
                from ({{ entries }}) as entry
            ) as unfilled
        ) as counted
    ) as filled
    {%- if not keep_unfilled %}
    where not {{ tidemark._lacks_a_value(stream, 'filled') }}
    {%- endif %}
{%- endmacro %}


{% macro _lacks_a_value(stream, alias) %}
    {% set conditions = [] %}
    {% for column in stream.inherited %}
        {% do conditions.append(alias ~ '.' ~ column.sql ~ ' = ' ~ tidemark._literal(stream.placeholder)) %}
    {% endfor %}
    {{ return('(not ' ~ alias ~ '._tidemark_deleted and coalesce(' ~ conditions | join(' or ') ~ ', false))') }}
{% endmacro %}


{# Branches of a CASE that say which value of the row `staged` was not sent. #}
{% macro _unsent_reasons(stream) -%}
    {%- for column in stream.inherited %}
        when staged.{{ column.sql }} = {{ tidemark._literal(stream.placeholder) }}
            then {{ tidemark._literal(column.name ~ ' was not sent, and no earlier value is known') }}
    {%- endfor %}
{%- endmacro %}
