{#
    Stored values into another type, and whether that loses any. No value makes a conversion fail: it gives NULL.
    Call _before_converting first. A time without a zone is UTC.
#}
{% macro _before_converting(old, new) %}
    {% for type in [old.type, new.type, 'decimal(38,0)'] %}
        {% do tidemark._execute(tidemark._sql('before_convert', type), 'Get ready to convert values.') %}
    {% endfor %}
{% endmacro %}


{# The column `old` in the type of the column `new`. It goes through text, for which every type has a cast. #}
{% macro _conversion(old, new) %}
    {% set convert = 'convert' if tidemark._engine().convert else 'try_cast' %}
    {% set text = tidemark._cast(old.sql, 'text') %}
    {% if new.kind == 'text' or (old.kind == 'text' and new.is_time) %}
        {{ return('cast(' ~ tidemark._try_cast(old.sql, new.type) ~ ' as ' ~ new.type ~ ')') }}
    {% elif old.is_time and new.is_time %}
        {% set text = tidemark._time_text(old.sql) if old.kind == 'date' else tidemark._as_text(old) %}
        {% set text = tidemark._rewritten(text, [('T.*Z', '')]) if new.kind == 'date' else text %}
    {% elif old.kind == 'boolean' and new.kind in ('integer', 'number') %}
        {% set text = 'case ' ~ old.sql ~ " when true then '1' when false then '0' end" %}
    {% elif old.kind in ('number', 'text') and new.kind == 'integer' or (old.kind, new.kind) == ('number', 'boolean') %}
        {% set text = tidemark._cast(tidemark._sql(convert, text, 'decimal(38,0)'), 'text') %}
    {% elif old.kind == new.kind == 'other' %}
        {# An engine that casts nested values matches their fields by name. #}
        {% set text = old.sql %}
    {% endif %}
    {{ return(tidemark._sql(convert, text, new.type)) }}
{% endmacro %}


{# A condition: the column `new` still has the value of the column `old`, which is not NULL. #}
{% macro _preserves(old, new) %}
    {% set back = dict(old, sql=tidemark._conversion(new, old)) %}
    {% if old.kind == 'text' and new.kind in ('integer', 'number') %}
        {# '1.5' may become 1.50, but '007' is not 7. #}
        {% set zeros = [('([.][0-9]*[1-9])0+$', '\\1'), ('[.]0+$', '')] %}
        {% set test = tidemark._rewritten(old.sql, zeros) ~ ' = '
            ~ tidemark._rewritten(tidemark._cast(new.sql, 'text'), zeros) %}
    {% elif old.kind == 'text' and (new.is_time or new.kind == 'boolean') %}
        {# However it was spelled, unless the seconds had more digits than the type keeps, which is at most six. #}
        {% set digits = tidemark._capacity(new).scale if new.standard != 'timestamp_ns' else 6 %}
        {% set test = new.sql ~ ' is not null and not '
            ~ tidemark._matches(old.sql, '.*[.][0-9]{' ~ digits ~ '}[0-9]*[1-9].*') %}
    {% elif old.kind == 'other' %}
        {% set test = tidemark._as_text(back) ~ ' = ' ~ tidemark._as_text(old) %}
    {% elif old.kind == 'text' %}
        {% set test = tidemark._sql('uncollated', back.sql) ~ ' = ' ~ old.sql %}
    {% else %}
        {% set test = back.sql ~ ' = ' ~ old.sql %}
    {% endif %}
    {{ return('coalesce(' ~ test ~ ', false)') }}
{% endmacro %}


{# Words for the values of the column `old` of `rows` that the type of `new` cannot hold; none if it holds them all. #}
{% macro _losses(rows, old, new) %}
    {% do tidemark._before_converting(old, new) %}
    {% set before, after = dict(old, sql='_tidemark_before'), dict(new, sql='_tidemark_after') %}
    {% set query %}
        select count(*) as lost, min(substr({{ tidemark._as_text(before) }}, 1, 60)) as example
        from (
            select {{ old.sql }} as _tidemark_before, {{ tidemark._conversion(old, new) }} as _tidemark_after
            from {{ rows }}
            where {{ old.sql }} is not null {{ tidemark._sql('evaluated_once') }}
        ) as converted
        where not {{ tidemark._preserves(before, after) }}
    {% endset %}
    {% set found = tidemark._row(query, 'Count the values that another type cannot hold.') %}
    {{ return(tidemark._count(found.lost, 'value') ~ " (such as '" ~ tidemark._shown(found.example) ~ "')"
        if found.lost else none) }}
{% endmacro %}
