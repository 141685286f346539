{% macro trino___command_engine() %}
    {{ return({'schemata': tidemark._trino_schemata}) }}
{% endmacro %}


{% macro _trino_schemata(relation) %}
    {{ return(tidemark._quote(relation.database) ~ '.information_schema.schemata') }}
{% endmacro %}


{# Makes a table for a part, and returns it with the `insert` that takes rows of text as one JSON array. #}
{% macro _insert_target(into, part, types) %}
    {% set values = ['cast(item[1] as bigint) as line'] %}
    {% for type in types %}
        {% set text = 'item[' ~ (loop.index + 1) ~ ']' %}
        {% set value = 'from_hex(substr(' ~ text ~ ', 3))' if type == 'bytea'
            else tidemark._from_text(text, tidemark._type(type)) %}
        {% do values.append(value ~ ' as value_' ~ loop.index) %}
    {% endfor %}
    {% set rows = 'select ' ~ values | join(', ')
        ~ ' from unnest(cast(json_parse(%s) as array(array(varchar)))) as items (item)' %}

    {% set owner = tidemark._land_table(into) %}
    {% do tidemark._land_create_schema(owner) %}
    {% set table = tidemark._work_table(owner, 'spool_' ~ local_md5(part.path)[:8], rows % "'[]'") %}
    {{ return({'table': table.render(), 'insert': 'insert into ' ~ table ~ ' ' ~ rows % '?'}) }}
{% endmacro %}
