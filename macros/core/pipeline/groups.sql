{# Groups: the values by which a change in a stream reaches the rows of a model that is built on it. #}

{# The model's column names, each with its SQL over the stream's. `usage` begins the error for anything else. #}
{% macro _groups(given, usage) %}
    {% set names = [given] if given is string else given %}
    {% set groups = given if given is mapping else dict(zip(names, names)) if names is sequence else {} %}
    {% if not groups or groups.values() | reject('string') | list %}
        {% do tidemark._fail('model ' ~ model.name, usage
            ~ ": a name, a list, or names with their SQL, as in {'day': 'cast(measured_at as date)'}.") %}
    {% endif %}
    {{ return(groups) }}
{% endmacro %}


{# What the marker of a call says of the `relation` that it follows. One with a `cursor` follows a plain table. #}
{% macro _facts_of_followed(called, relation, cursor) %}
    {% set subject = 'model ' ~ model.name %}
    {% if relation is string %}
        {% do tidemark._fail(subject, called ~ " takes a ref() or source(), not the text '" ~ relation ~ "'.") %}
    {% elif cursor is not none and (cursor is not string or not cursor | trim) %}
        {% do tidemark._fail(subject, called ~ " takes one column as its cursor, as in cursor='loaded_at'.") %}
    {% elif not tidemark._is_stored(relation) %}
        {{ return({'input': none, 'relation': relation | string}) }}
    {% endif %}

    {% set id = tidemark._input_ids(model).get(relation.render()) if cursor else none %}
    {% set node = graph.nodes.get(id) if cursor else tidemark._node_behind(relation) %}
    {% set is_stream = node and node.config.materialized == 'incremental_versioned' %}
    {% if is_stream and not cursor %}
        {{ return({'input': node.unique_id, 'relation': relation | string}) }}
    {% elif id and not is_stream %}
        {{ return({'input': id, 'relation': relation.render(), 'name': relation.identifier, 'cursor': cursor}) }}
    {% endif %}
    {% do tidemark._fail(subject, "'" ~ relation.identifier ~ "' " ~ (
        'is a stream, whose journal tells what has changed. Remove the cursor from ' ~ called ~ '.' if is_stream
        else 'is no ref() or source() of this model. Declare it as a source.' if cursor
        else "is not a model with materialized='incremental_versioned'. To follow it, give " ~ called
            ~ " the column that rises as its rows are loaded, as in cursor='loaded_at'."
    )) %}
{% endmacro %}


{# Refuses groups that the followed `stream` cannot give, which otherwise only a second run would find. #}
{% macro _require_groups_of(stream, groups, subject) %}
    {% do tidemark._typed_groups(subject, stream, stream.table, groups.values() | list) %}
{% endmacro %}


{# The columns that `expressions` give over the `relation` of an `input`, which has a `name` and `columns`. #}
{% macro _typed_groups(subject, input, relation, expressions) %}
    {% for sql in expressions if tidemark._full_match('[A-Za-z_]\\w*', sql) %}
        {% do tidemark._followed_column(subject, input, sql) %}
    {% endfor %}
    {{ return(tidemark._query_columns('select ' ~ tidemark._as_groups(expressions) ~ ' from ' ~ relation)) }}
{% endmacro %}


{% macro _followed_column(subject, input, name) %}
    {% set column, names = tidemark._find_column(input.columns, name), input.columns | map(attribute='name') | list %}
    {% do tidemark._fail(subject, 'it follows ' ~ input.name ~ " by '" ~ name ~ "', which is no column of that "
        ~ ('stream.' if 'journal' in input else 'table.') ~ tidemark._suggestion(name, names)
        ~ ' Columns: ' ~ names | join(', ') ~ '.') if not column %}
    {{ return(column) }}
{% endmacro %}


{#
    A query for the groups that each key written after the batch `after`, up to `to`, was in before and is in now.
    If the stream `may_have_moved` while it was last read, those in between count too.
#}
{% macro _changed_groups(stream, groups, after, to, may_have_moved=false) -%}
    {%- set keys = tidemark._touched(stream, after, to) -%}
    {#- A key cannot leave a group that is made of its own columns, so neither state need be looked up. -#}
    {%- set unkeyed = [] -%}
    {%- do tidemark._named_columns('on', groups.values() | list, stream.key, unkeyed) -%}
    {%- if not unkeyed -%}
        {{ return('select distinct ' ~ tidemark._as_groups(groups.values()) ~ ' from ' ~ keys ~ ' as touched') }}
    {%- endif -%}
    {%- set states = [
        'select * from ' ~ stream.table ~ ' as stored where ' ~ tidemark._is_among(stream.key, keys, 'stored'),
        tidemark._state_from_journal(stream, keys, up_to=after),
    ] + ([tidemark._entries_at(stream, keys)] if may_have_moved else []) -%}
    {%- for rows in states %}
    select {{ tidemark._as_groups(groups.values()) }} from ({{ rows }}) as key_state where not _tidemark_deleted
    {{ 'union distinct' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
