{# Reading a plain table that a model follows by a cursor. #}

{# The plain table of a `call`, with its `columns` and `cursor`. It is known by its `key` in the table `tallies`. #}
{% macro _plain_table(subject, call, key, tallies) %}
    {% set table = {
        'subject': subject, 'name': call.name, 'relation': call.relation, 'key': key, 'tallies': tallies,
        'columns': tidemark._query_columns('select * from ' ~ call.relation), 'code': tidemark._code_behind(call.input),
    } %}
    {% set cursor = tidemark._followed_column(subject, table, call.cursor) %}
    {% if cursor.kind in ('other', 'boolean') %}
        {% do tidemark._fail(subject, 'the cursor ' ~ cursor.name ~ ' of ' ~ call.name ~ ' is ' ~ cursor.type | lower
            ~ '. Give a time, number or text that rises as rows are loaded.') %}
    {% endif %}
    {{ return(dict(table, cursor=cursor)) }}
{% endmacro %}


{# A digest of the models that make the table with this id, if any do. #}
{% macro _code_behind(id) %}
    {% set nodes = tidemark._walk({'unique_id': none, 'depends_on': {'nodes': [id]}}, tidemark._dependencies) %}
    {{ return(local_md5(nodes | selectattr('resource_type', 'equalto', 'model') | map(attribute='raw_code') | join)) }}
{% endmacro %}


{# The same as an input to a look: with `groups`, SQL over its columns, and the columns that those give, `typed`. #}
{% macro _grouped_by(table, groups) %}
    {% set typed = tidemark._typed_groups(table.subject, table, table.relation, groups) if groups else [] %}
    {{ return(dict(table, groups=groups, typed=typed)) }}
{% endmacro %}


{# A query for the tally of the rows at or past the position `start`, or of all. Those from `mark` on are recent. #}
{% macro _tally(input, start, mark) -%}
    {%- set position, texts = input.cursor.sql, [] -%}
    {%- for column in input.typed -%}
        {%- do texts.append('coalesce(' ~ tidemark._sql('json_string', tidemark._as_text(column)) ~ ", 'null')") -%}
    {%- endfor -%}
    select
        {{ tidemark._cast("'[' || " ~ (texts | join(" || ',' || ") or "''") ~ " || ']'", 'text') }} as grouped,
        is_recent,
        count(*) as row_count,
        {{ tidemark._cast('sum(row_hash)', 'integer') }} as checksum,
        min(row_position) as first_position,
        max(row_position) as last_position
    from (
        select
            {{ tidemark._as_groups(input.groups) ~ ',' if input.groups }}
            {{ position }} as row_position,
            {{ tidemark._is_recent(input, mark) }} as is_recent,
            {{ tidemark._row_hash(input.columns, 'plain') }} as row_hash
        from {{ input.relation }} as plain
        where {{ tidemark._is_recent(input, start) }}
    ) as hashed
    group by {{ (tidemark._expressions(input.typed) + ['is_recent']) | join(', ') }}
{%- endmacro %}


{% macro _is_recent(input, mark) %}
    {% set position = input.cursor.sql %}
    {{ return('true' if mark is none
        else '(' ~ position ~ ' >= ' ~ tidemark._literal(mark, input.cursor.type) ~ ' or ' ~ position ~ ' is null)') }}
{% endmacro %}


{# A query for the groups that `tally` names, as _tidemark_group_1 and so on. #}
{% macro _groups_in_tally(input, tally, also='') -%}
    {%- set values = [] -%}
    {%- for column in input.typed -%}
        {%- set text = tidemark._sql('json_element', 'grouped', loop.index0) -%}
        {%- do values.append(tidemark._from_text(text, column.type)) -%}
    {%- endfor -%}
    select {{ also }}{{ tidemark._as_groups(values) }} from ({{ tally }}) as tally
{%- endmacro %}


{# The position of the row that is so many from the newest. #}
{% macro _position_of_newest(input, rows) %}
    {% set cursor = input.cursor %}
    {% set query %}
        select {{ tidemark._as_text(cursor) }}
        from (
            select min({{ cursor.sql }}) as {{ cursor.sql }}
            from (
                select {{ cursor.sql }} from {{ input.relation }} where {{ cursor.sql }} is not null
                order by 1 desc limit {{ rows }}
            ) as newest
        ) as lowest
    {% endset %}
    {{ return(tidemark._value(query, 'Find where its recent rows begin.')) }}
{% endmacro %}
