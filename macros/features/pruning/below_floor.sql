{#
    The staged batch without the changes below their key's floor. Nothing tells any more whether one was read before,
    and it could change neither the table nor history since the horizon, so it counts as a duplicate.
    A rebuild withdraws a floor that it does not read again, and then needs what is below.
#}
{% macro _without_pruned(stream, state, batch, is_rebuild) %}
    {% set query %}
        select distinct staged._tidemark_row
        from {{ batch.changed }} as staged
        inner join ({{ tidemark._floors(stream, tidemark._horizon(stream, state), keys=none) }}) as key_floor
            on {{ tidemark._match(stream.key, 'key_floor', 'staged') }}
        where
            {{ tidemark._version_is(stream, 'key_floor', '>', 'staged') }}
            {{- ' and not ' ~ tidemark._lacks_a_value(stream, 'key_floor') if stream.inherited }}
            {%- if is_rebuild %}
            {%- set valid = '(select * from ' ~ batch.staged ~ ' as given where _tidemark_problem is null' %}
            and ({{ tidemark._is_among(stream.identity, valid ~ ')', 'key_floor') }}
            {%- if stream.truncates %} or ({{ tidemark._is_truncate(stream, 'key_floor') }} and {{ tidemark._is_among(
                tidemark._truncate_identity(stream),
                valid ~ ' and ' ~ tidemark._is_truncate(stream, 'given') ~ ')',
                'key_floor'
            ) }})
            {%- endif %})
            {%- endif %}
    {% endset %}
    {% set below = tidemark._work_table(stream.relation, 'below_floor', query, 'Find the changes that were pruned.') %}
    {% set count = tidemark._value('select count(*) from ' ~ below, 'Count them.') %}
    {% set rest = tidemark._work_table(stream.relation, 'above_floor', 'select * from ' ~ batch.changed
        ~ ' as staged where not ' ~ tidemark._is_among([tidemark._column('_tidemark_row', 'integer')], below, 'staged'),
        'Leave those out.') if count else batch.changed %}
    {{ return(dict(batch, changed=rest, unchanged_rows=batch.unchanged_rows + count)) }}
{% endmacro %}


{# A condition: the row of a log is below a floor of its key, or is an invalid one that a floor has made obsolete. #}
{% macro _may_be_pruned(stream, state, alias) -%}
    {%- if state.horizon and stream.version -%}
    exists (
        select 1 from ({{ tidemark._floors(stream, tidemark._horizon(stream, state), keys=none) }}) as key_floor
        where
            {{ tidemark._match(stream.key, 'key_floor', alias) }}
            and coalesce({{ tidemark._version_is(stream, 'key_floor', '>', alias) }}, true)
    )
    {%- endif -%}
{%- endmacro %}
