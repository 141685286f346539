{#
    An input that is a plain table, followed by a cursor. Its position is the run of a look at it; see tallies/look.sql.
    A look needs the proof, and writes, so it has no position until _with_looks gives it one.
#}
{% macro _tallied_input(reader, name, call) %}
    {% set table = tidemark._plain_table(reader.subject, call, call.input, tidemark._table(reader, 'tallies')) %}
    {{ return({
        'name': name, 'position': none, 'relation': call.relation, 'columns': table.columns, 'table': table,
        'obstacle': tidemark._obstacle_in_look,
        'changed_groups': tidemark._groups_in_look,
        'position_as_read': tidemark._run_looked_at_again,
        'lag': tidemark._rows_past_cursor,
        'rows_at': tidemark._rows_if_as_tallied,
    }) }}
{% endmacro %}


{% macro _obstacle_in_look(input, since) %}
    {{ return(input.look.obstacle) }}
{% endmacro %}


{% macro _groups_in_look(input, since, on) %}
    {{ return('select distinct ' ~ tidemark._as_groups(tidemark._tallied_as(input.table, on))
        ~ ' from (' ~ tidemark._groups_in_tally(input.table, input.look.changed) ~ ') as changed') }}
{% endmacro %}


{% macro _run_looked_at_again(input) %}
    {% do tidemark._look_again(input.table, input.look) %}
    {{ return(input.position) }}
{% endmacro %}


{% macro _rows_past_cursor(input, since) %}
    {% set look, cursor = tidemark._stored_look(input.table, since), input.table.cursor %}
    {% set is_past = cursor.sql ~ ' > ' ~ tidemark._literal(look.checkpoint, cursor.type)
        if look and look.checkpoint is not none and look.cursor == [cursor.name, cursor.kind] else 'true' %}
    {{ return('(select count(*) from ' ~ input.relation ~ ' where ' ~ is_past ~ ')') }}
{% endmacro %}


{% macro _rows_if_as_tallied(input, since) %}
    {% set table, look = input.table, tidemark._stored_look(input.table, since) %}
    {% set query %}
        select
            (select sum({{ tidemark._row_hash(table.columns) }}) from {{ table.relation }}) is not distinct from
            (select sum(checksum) from ({{ tidemark._stored_tally(table, look, 'row_count > 0') if look }}) as stored)
    {% endset %}
    {% set is_same = look and look.run == since and not look.lost and tidemark._value(query, 'Check its tally.') %}
    {{ return('select * from ' ~ table.relation if is_same else none) }}
{% endmacro %}


{# The columns in which _groups_in_tally gives the values of `on`. #}
{% macro _tallied_as(table, on, alias=none) %}
    {% set by_sql, columns = dict(zip(table.groups, table.typed)), [] %}
    {% for sql in on.values() %}
        {% do columns.append(by_sql[sql]) %}
    {% endfor %}
    {{ return(tidemark._expressions(columns, alias)) }}
{% endmacro %}
