{# A row for each stretch of valid time in which a key was live, and its columns `names` stayed the same. #}
{% macro _stretches(history, names) -%}
    {%- set node = tidemark._node_behind_history(history) -%}
    {%- set key_names = [node.config.unique_key] if node.config.unique_key is string else node.config.unique_key -%}
    {%- set stream, problems = tidemark._open_for_reading(tidemark._relation_of(node)), [] -%}
    {%- set columns = stream.columns if stream else [] -%}
    {%- for name in key_names + names if not stream -%}
        {%- do columns.append(tidemark._column(name, tidemark._type('text'))) -%}
    {%- endfor -%}
    {%- set key = tidemark._named_columns('unique_key', key_names, columns, problems) -%}
    {%- set tracked = tidemark._named_columns("scd2's columns", names, columns, problems) | reject('in', key) | list -%}
    {%- for column in key + tracked if column.name | lower in ('valid_from', 'valid_to', 'is_current') -%}
        {%- do problems.append('scd2 gives a column ' ~ column.name | lower ~ " of its own. Leave the stream's out of "
            ~ 'the list, or select it under another name.') -%}
    {%- endfor -%}
    {%- do tidemark._fail_on('model ' ~ node.name, problems) -%}

    with believed as (
        select * from {{ tidemark._aliased(history, 'belief') }}
        where dbt_valid_to is null and _tidemark_deleted is distinct from true
    ),

    compared as (
        select
            believed.*,
            {{ tidemark._goes_on(key, tracked) }} as _tidemark_goes_on
        from believed
    ),

    numbered as (
        select
            compared.*,
            count(case when _tidemark_goes_on is distinct from true then 1 end) over (
                partition by {{ tidemark._list(key) }} order by _tidemark_valid_from
            ) as _tidemark_stretch
        from compared
    ),

    ended as (
        select
            numbered.*,
            first_value(_tidemark_valid_to) over (
                partition by {{ tidemark._list(key) }}, _tidemark_stretch order by _tidemark_valid_from desc
            ) as _tidemark_ends
        from numbered
    )

    select
        {{ tidemark._list(key + tracked) }},
        _tidemark_valid_from as valid_from,
        _tidemark_ends as valid_to,
        _tidemark_ends is null as is_current
    from ended
    where _tidemark_goes_on is distinct from true
{%- endmacro %}


{# A model that calls scd2 has this tag, followed by its columns, so that its stretches can be kept whole. #}
{% macro _stretch_tag() %}
    {{ return('_tidemark_scd2:') }}
{% endmacro %}


{# A condition: the belief follows straight on the one before it of its `key`, and is the same in those `tracked`. #}
{% macro _goes_on(key, tracked) -%}
    {%- set in_time = '(partition by ' ~ tidemark._list(key) ~ ' order by _tidemark_valid_from)' -%}
    lag(_tidemark_valid_to) over {{ in_time }} = _tidemark_valid_from
    {%- for value in tidemark._comparable(tracked) %}
    and lag({{ value }}) over {{ in_time }} is not distinct from {{ value }}
    {%- endfor %}
{%- endmacro %}


{# The model of the stream that a bitemporal snapshot follows. `history` is the snapshot's ref(). #}
{% macro _node_behind_history(history) %}
    {% set snapshot = tidemark._node_behind(history) or {} %}
    {% for node in tidemark._stream_nodes() %}
        {% for child in tidemark._children(node) if child.resource_type == 'snapshot'
            and (child.unique_id == snapshot.get('unique_id') or history.identifier == '__dbt__cte__' ~ child.name)
            and tidemark._is_follower(child) %}
            {{ return(node) }}
        {% endfor %}
    {% endfor %}
    {% do tidemark._fail(model.resource_type ~ ' ' ~ model.name, history ~ ' is no snapshot made with '
        ~ 'tidemark.bitemporal. Give the ref() of one, with no `where` config.') %}
{% endmacro %}
