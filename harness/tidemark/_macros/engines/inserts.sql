{# Makes a table for a part, and returns it with an `insert`, in which the one ? stands for a JSON array of rows. #}
{% macro _insert_target(into, part, types) %}
    {% set values = [tidemark._cast(tidemark._command_sql('text_in_row', 0), 'integer') ~ ' as line'] %}
    {% set empty = [tidemark._cast('null', 'integer') ~ ' as line'] %}
    {% for type in types %}
        {% set text = tidemark._command_sql('text_in_row', loop.index) %}
        {% set value = tidemark._command_sql('from_hex', 'substr(' ~ text ~ ', 3)') if type == 'bytea'
            else text if type == 'text' else tidemark._from_text(text, tidemark._type(type), may_be_bad=true) %}
        {% do values.append(value ~ ' as value_' ~ loop.index) %}
        {% do empty.append(tidemark._cast('null', type) ~ ' as value_' ~ loop.index) %}
    {% endfor %}

    {% set owner = tidemark._land_table(into) %}
    {% do tidemark._land_create_schema(owner) %}
    {% set table = tidemark._work_table(
        owner, 'spool_' ~ local_md5(part.path)[:8], 'select ' ~ empty | join(', ') ~ ' where false'
    ) %}
    {% set rows = 'select ' ~ values | join(', ') ~ ' from ' ~ tidemark._command_sql('text_rows', '?') %}
    {{ return({'table': table.render(), 'insert': 'insert into ' ~ table ~ ' ' ~ rows}) }}
{% endmacro %}
