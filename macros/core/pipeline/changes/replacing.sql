{# What a rebuild and a resync share: their batch speaks for the whole table. #}

{# A condition: the batch has a good row for the key of `alias`, whose version is `operator` that of `alias`. #}
{% macro _batch_has(stream, batch, alias, operator) -%}
    exists (
        select 1 from {{ batch.judged }} as judged
        where judged._tidemark_stands and {{ tidemark._match(stream.key, 'judged', alias) }}
        and {{ tidemark._version_is(stream, 'judged', operator, alias) }}
    )
{%- endmacro %}


{# The judged batch with a tombstone for each live row, `entry`, for which `condition` holds. #}
{% macro _with_tombstones(stream, batch, condition, verdict, valid_from, position=none) %}
    {% set insert %}
        insert into {{ batch.judged }}
        select
            {{ tidemark._tombstone(stream, 'entry', position) }},
            '{{ verdict }}', null, 'delete', {{ valid_from }}, false, true
        from {{ stream.table }} as entry
        where not entry._tidemark_deleted and {{ condition }}
    {% endset %}
    {% do tidemark._execute(insert, 'Add a tombstone for each key that is gone.') %}
    {{ return(tidemark._counted(stream, batch)) }}
{% endmacro %}
