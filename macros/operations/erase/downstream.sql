{#
    How an erasure passes to derived streams. An `erasure` is a `stream`, its `places` and their `versions`, and three
    work tables: the `keys` that go, their `rows`, and the texts in those that no other key has, `own_texts`.
#}
{% macro _erasure(stream, places, versions, keys, number) %}
    {% set rows = tidemark._work_table(stream.relation, 'erased_rows_' ~ number, 'select * from ' ~ versions
        ~ ' as version where ' ~ tidemark._is_among(stream.key, keys, 'version')) %}
    {% set others = '(select * from ' ~ stream.journal ~ ' as entry where not '
        ~ tidemark._is_among(stream.key, keys, 'entry') ~ ')' %}
    {{ return({
        'stream': stream, 'places': places, 'keys': keys, 'rows': rows, 'others': others,
        'own_texts': tidemark._own_texts(stream.relation, stream.columns, rows, others, number),
    }) }}
{% endmacro %}


{# The derived streams below a node, each after all of its inputs. #}
{% macro _derived_below(node) %}
    {% set found = [] %}
    {% for reader in tidemark._readers(node) if tidemark._is_derived(reader) %}
        {% do found.extend([reader] + tidemark._derived_below(reader)) %}
    {% endfor %}
    {{ return(found | reverse | unique(case_sensitive=true, attribute='unique_id') | list | reverse | list) }}
{% endmacro %}


{#
    The erasure in a derived stream that follows from `upstream` ones, or none if it follows none of those. A key goes
    if it was ever in a group that only erased rows were in, or shared a group with them and had a text of theirs.
#}
{% macro _derived_erasure(stream, upstream, number) %}
    {% set places, found = tidemark._places(stream), [] %}
    {% set versions = tidemark._versions(stream, places) %}
    {% for call in stream.query.follows %}
        {% for erasure in upstream if erasure.stream.node.unique_id == call.input %}
            {% set columns = tidemark._named_columns('on', call.groups | list, stream.columns, []) %}
            {% set groups = 'select ' ~ tidemark._as_groups(call.groups.values()) %}
            {% set is_live = ' as state where not _tidemark_deleted' %}
            {% set private = tidemark._scope(
                stream, 'private_' ~ number ~ '_' ~ found | length, columns,
                groups ~ ' from ' ~ erasure.rows ~ is_live
                    ~ ' and ((' ~ call.groups.values() | join(') is not null or (') ~ ') is not null)'
                    ~ '\nexcept\n' ~ groups ~ ' from ' ~ erasure.others ~ is_live
            ) %}
            {% do found.append('select ' ~ tidemark._list(stream.key) ~ ' from ' ~ versions ~ ' as version where '
                ~ tidemark._is_in_scope(private)) %}
            {% do found.append(tidemark._keys_with_own_texts(stream, versions, erasure, call, columns)) %}
        {% endfor %}
    {% endfor %}
    {% if not found %}
        {{ return(none) }}
    {% endif %}
    {% set keys = tidemark._work_table(stream.relation, 'erased_keys_' ~ number, 'select * from (\n'
        ~ found | join('\nunion\n') ~ '\n) as found where ' ~ tidemark._none_null(stream.key)) %}
    {{ return(tidemark._erasure(stream, places, versions, keys, number)) }}
{% endmacro %}


{% macro _keys_with_own_texts(stream, versions, erasure, call, columns) -%}
    select {{ tidemark._list(stream.key, 'version') }}
    from (
        select stored.*, {{ tidemark._words_of(stream.columns, 'stored') }} as _tidemark_words
        from {{ versions }} as stored
    ) as version
    inner join (
        select distinct texts.*, own._tidemark_words
        from (
            {{ tidemark._texts_in(
                erasure.stream.columns, erasure.rows, ', ' ~ tidemark._as_groups(call.groups.values())
            ) }}
        ) as texts
        inner join {{ erasure.own_texts }} as own on texts._tidemark_text = own._tidemark_text
    ) as own
        on
            {%- for column in columns %}
            {{ tidemark._sql('null_safe_equal', 'version.' ~ column.sql,
                'cast(own._tidemark_group_' ~ loop.index ~ ' as ' ~ column.type ~ ')') }} and
            {%- endfor %}
            strpos(version._tidemark_words, own._tidemark_words) > 0
{%- endmacro %}


{# Works a derived stream out again by the query that it last ran, so that it lacks no row but the erased ones. #}
{% macro _derive_again(stream) %}
    {% set version = tidemark._value('select transform_version from ' ~ stream.saved_query) %}
    {% do tidemark._consume(dict(stream, settings=dict(stream.settings, transform_version=version))) %}
{% endmacro %}
