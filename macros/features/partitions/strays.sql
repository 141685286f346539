{#
    Without a version, positions of two partitions have no order, so a key belongs to one of them: that of its stored
    row, or else the first that the batch has it in.
#}

{#
    A query for the `_tidemark_row` of those of `compared` that are in another. A stored row keeps its key's partition
    if the batch has the key there too, or if the condition `stays` holds.
#}
{% macro _in_another_partition(stream, staged, stays) -%}
    {%- set key = tidemark._list(stream.key, 'compared') -%}
    {%- set partition = tidemark._comparable(stream.partition, 'compared') -%}
    {%- set is_home = tidemark._same(stream.partition, 'compared', 'stored') -%}
    select _tidemark_row
    from (
        select
            compared._tidemark_row,
            stored._tidemark_batch is not null and {{ stays }} and not {{ is_home }} as _tidemark_is_taken,
            dense_rank() over (
                partition by {{ key }} order by {{ is_home }} desc, {{ partition | join(', ') }}
            ) as _tidemark_nth
        from compared
        left join {{ tidemark._states(stream, staged) }} as stored
            on {{ tidemark._match(stream.key, 'compared', 'stored') }}
        where compared._tidemark_problem is null and not compared._tidemark_stays_out
    ) as homed
    where _tidemark_is_taken or _tidemark_nth > 1
{%- endmacro %}
