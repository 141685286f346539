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


{# Refuses groups that the followed `stream` cannot give, which otherwise only a second run would find. #}
{% macro _require_groups_of(stream, groups, subject) %}
    {% set names = stream.columns | map(attribute='name') | list %}
    {% for sql in groups.values()
        if tidemark._full_match('[A-Za-z_]\\w*', sql) and not tidemark._find_column(stream.columns, sql) %}
        {% do tidemark._fail(subject, 'it follows ' ~ stream.name ~ " by '" ~ sql ~ "', which is no column of that "
            ~ 'stream.' ~ tidemark._suggestion(sql, names) ~ ' Columns: ' ~ names | join(', ') ~ '.') %}
    {% endfor %}
    {% do tidemark._query_columns('select ' ~ tidemark._as_groups(groups.values()) ~ ' from ' ~ stream.table) %}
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
    select {{ tidemark._as_groups(groups.values()) }} from ({{ rows }}) as state where not _tidemark_deleted
    {{ 'union' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
