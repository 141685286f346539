{#
    The condition of in_changed_groups. It is compiled before the run knows its groups, or whether it needs all. So it
    names a work table of them, and on some engines a function, which the pre-hook then defines.
#}

{% macro _is_changed(name, expressions) %}
    {% set table = tidemark._sql('work_table_name', this, name) %}
    {{ return(tidemark._sql('late_condition', table, expressions)
        or '(exists (select 1 from ' ~ table ~ ' where _tidemark_is_all) or '
            ~ tidemark._is_in_groups(table, expressions) ~ ')') }}
{% endmacro %}


{# Has a call's condition hold for the groups of the query `changed`, for 'all' or for 'none'. Returns how many. #}
{% macro _define_changed(call, changed) %}
    {% set typed = 'select ' ~ tidemark._as_groups(call.groups.values())
        ~ ' from ' ~ (call.stream.table if call.stream else call.relation) ~ ' where false' %}
    {% set rows = 'select typed_row.*, true as _tidemark_is_all from (select 1 as one) as one_row left join ('
            ~ typed ~ ') as typed_row on true' if changed == 'all'
        else 'select changed.*, false as _tidemark_is_all from (' ~ (typed if changed == 'none' else changed)
            ~ ') as changed' %}
    {% set table, nulls = tidemark._work_table(this, call.table, rows), [] %}
    {% for name in call.groups %}
        {% do nulls.append('_tidemark_group_' ~ loop.index ~ ' is null') %}
    {% endfor %}
    {% set found = {'total': 0, 'with_nulls': 0} if changed in ('all', 'none') else tidemark._row(
        'select count(*) as total, count(case when ' ~ nulls | join(' or ') ~ ' then 1 end) as with_nulls from ' ~ table
    ) %}
    {% set define = tidemark._engine().define_condition %}
    {% do define(table, nulls | length, 'all' if changed == 'all' else 'nulls' if found.with_nulls else 'equal')
        if define %}
    {{ return(found.total) }}
{% endmacro %}


{# On the model's table and on its own environment's streams. Of computed groups, only those of times cannot fail. #}
{% macro _index_for_groups(follower) %}
    {% set lookups = [] %}
    {% for call in follower.calls if tidemark._engine().add_indexes %}
        {% set own = tidemark._named_columns('on', call.groups | list, tidemark._columns_of(this), []) %}
        {% do lookups.append((this, own)) %}
        {% if call.stream and not tidemark._is_borrowed(call.stream) %}
            {% set columns = [] %}
            {% for sql in call.groups.values() %}
                {% set column = tidemark._find_column(call.stream.columns, sql) %}
                {% set used = tidemark._named_columns('on', modules.re.findall('\\w+', sql), call.stream.columns, []) %}
                {% do columns.append(column or {'name': sql, 'sql': '(' ~ sql ~ ')', 'is_computed': true})
                    if column or (used and not used | rejectattr('is_time') | list) %}
            {% endfor %}
            {% do lookups.append((call.stream.table, columns)) %}
        {% endif %}
    {% endfor %}
    {% do tidemark._index_lookups(lookups) %}
{% endmacro %}
