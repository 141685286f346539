{#
    How an erasure passes to derived streams. An `erasure` is a `stream`, the same `whole` with its past columns, its
    `places`, and three work tables: the `keys` that go, their `rows`, and the texts in those that no other key has,
    `own_texts`. `pruned` names the streams above it that can no longer say all that they gave it.
#}
{% macro _erasure_in(stream, places, versions, keys, number, pruned=[]) %}
    {% set whole = tidemark._with_past_columns(stream, places) %}
    {% set journal = places | selectattr('relation.identifier', 'equalto', stream.journal.identifier) | list %}
    {% set rows = tidemark._work_table(stream.relation, 'erased_rows_' ~ number, 'select * from ' ~ versions
        ~ ' as any_version where ' ~ tidemark._is_among(stream.key, keys, 'any_version')) %}
    {% set others = '(select * from ' ~ tidemark._versions(whole, journal) ~ ' as entry where not '
        ~ tidemark._is_among(stream.key, keys, 'entry') ~ ')' %}
    {{ return({
        'stream': stream, 'whole': whole, 'places': places, 'keys': keys, 'rows': rows, 'others': others,
        'own_texts': tidemark._own_texts(stream.relation, whole.columns, rows, others, number), 'pruned': pruned,
        'events': tidemark._erased_events(whole, keys, rows, number),
    }) }}
{% endmacro %}


{# The derived streams below a node, each after all of its inputs. #}
{% macro _derived_below(node) %}
    {{ return(tidemark._walk(node, tidemark._derived_readers, farthest_first=true) | reverse | list) }}
{% endmacro %}


{% macro _derived_readers(node) %}
    {% set found = [] %}
    {% for reader in tidemark._readers(node) | reverse if tidemark._is_derived(reader) %}
        {% do found.append(reader) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#
    A derived stream below `origin`, with the query that it last ran, if it has. One that has rows and cannot be worked
    out again stops the erasure: afterwards, nothing would say which of its rows were that person's.
#}
{% macro _open_derived(origin, node) %}
    {% set stream = tidemark._open_stream(node.unique_id, lock='exclusive', optional=true) %}
    {% set saved = tidemark._saved_query(stream) if stream.is_built else none %}
    {% set is_outdated = tidemark._reads_what_is_gone(saved.query) if saved
        else stream.is_lost or (not stream.is_built and tidemark._put_aside_as(stream.journal)) %}
    {% if is_outdated %}
        {% do tidemark._drop_work_tables(origin.relation) %}
        {% do tidemark._fail(origin.subject, 'the derived stream ' ~ stream.name ~ ' has not run since it or an input '
            ~ 'was renamed, changed or reset. Run `dbt run --select +' ~ tidemark._selector(node) ~ '` first. '
            ~ 'Nothing was changed.') %}
    {% endif %}
    {{ return(tidemark._with_saved_query(stream) if saved else stream) }}
{% endmacro %}


{# `follow` spells out its input's table and columns. #}
{% macro _reads_what_is_gone(sql) %}
    {% for call in tidemark._markers('follow', sql) %}
        {% set columns = tidemark._columns_of(tidemark._relation_of(call)) | map(attribute='sql') | list %}
        {% set lists = modules.re.findall('[(]select ([^()]*) from ' ~ modules.re.escape(call.relation) ~ ' ', sql) %}
        {% set pattern = [] %}
        {% for text in columns + ['*', ', '] %}
            {% do pattern.append(modules.re.escape(text)) %}
        {% endfor %}
        {% if not columns or modules.re.sub(pattern | join('|'), '', lists | join) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#
    The erasure in a derived stream that follows from `upstream` ones, or none if it follows none of those. A key goes
    if it was ever in a group that only erased rows were in, or shared a group with them and had a text of theirs.
#}
{% macro _derived_erasure(stream, upstream, number) %}
    {% set places, found, pruned = tidemark._places(stream), [], [] %}
    {% set whole = tidemark._with_past_columns(stream, places) %}
    {% set versions = tidemark._versions(whole, places) %}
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
            {% do found.append('select ' ~ tidemark._list(stream.key) ~ ' from ' ~ versions ~ ' as any_version where '
                ~ tidemark._is_in_scope(private)) %}
            {% do found.append(tidemark._keys_with_own_texts(whole, versions, erasure, call, columns)) %}
            {% do pruned.extend(erasure.pruned) %}
            {% do pruned.append(erasure.stream.name) if tidemark._has_lost_groups(erasure.stream, call) %}
        {% endfor %}
    {% endfor %}
    {% if not found %}
        {{ return(none) }}
    {% endif %}
    {% set keys = tidemark._work_table(stream.relation, 'erased_keys_' ~ number, 'select * from (\n'
        ~ found | join('\nunion\n') ~ '\n) as found where ' ~ tidemark._none_null(stream.key)) %}
    {{ return(tidemark._erasure_in(stream, places, versions, keys, number, pruned | unique | list)) }}
{% endmacro %}


{# Pruned versions may have been in other groups, or had other texts. Where a group is the key, it goes whole. #}
{% macro _has_lost_groups(input, call) %}
    {% set missing = input.key | reject('in', tidemark._named_columns(
        'on', call.groups.values() | list, input.columns, []
    )) | list %}
    {{ return(missing and tidemark._state(input).horizon is not none and tidemark._value(
        'select count(*) from ' ~ input.ledger ~ " where outcome = 'pruned' and rows_removed > 0"
    )) }}
{% endmacro %}


{% macro _keys_with_own_texts(stream, versions, erasure, call, columns) -%}
    select {{ tidemark._list(stream.key, 'any_version') }}
    from (
        select stored.*, {{ tidemark._words_of(stream.columns, 'stored') }} as _tidemark_words
        from {{ versions }} as stored
    ) as any_version
    inner join (
        select distinct texts.*, own._tidemark_words
        from (
            {{ tidemark._texts_in(
                erasure.whole.columns, erasure.rows, ', ' ~ tidemark._as_groups(call.groups.values())
            ) }}
        ) as texts
        inner join {{ erasure.own_texts }} as own on texts._tidemark_text = own._tidemark_text
    ) as own
        on
            {%- for column in columns %}
            {{ tidemark._sql('null_safe_equal', 'any_version.' ~ column.sql,
                'cast(own._tidemark_group_' ~ loop.index ~ ' as ' ~ column.type ~ ')') }} and
            {%- endfor %}
            strpos(any_version._tidemark_words, own._tidemark_words) > 0
{%- endmacro %}


{# Works a derived stream out again by the query that it last ran, so that it lacks no row but the erased ones. #}
{% macro _derive_again(stream) %}
    {% set version = tidemark._saved_query(stream).transform_version %}
    {% set as_last_run = dict(stream, settings=dict(stream.settings, transform_version=version)) %}
    {% do tidemark._consume(as_last_run, tidemark._state(as_last_run)) %}
{% endmacro %}
