{# Exact JSON text, on one line and never NULL. The engines' own turn decimals into floats, or times into local ones. #}

{% macro _json_object(columns, alias, trim_zeros=false) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% do parts.append(tidemark._literal(('{' if loop.first else ',') ~ tidemark._json(column.name) ~ ':')) %}
        {% do parts.append(tidemark._json_value(alias ~ '.' ~ column.sql, column.type, trim_zeros)) %}
    {% endfor %}
    {{ return(tidemark._concatenated(parts + ["'}'"])) }}
{% endmacro %}


{% macro _json_value(value, type, trim_zeros=false) %}
    {% set column = dict(tidemark._column('', type), sql=value) %}
    {% set text = tidemark._as_text(column) if column.kind == 'number' else tidemark._cast(value, 'text') %}

    {% if tidemark._full_match('boolean|u?(tiny|small|big)?int(eger)?', column.standard) %}
        {% set json = text %}
    {% elif tidemark._full_match('real|float|double( precision)?', column.standard) %}
        {% set json %}
            case lower({{ text }})
                when 'nan' then '"NaN"' when '-nan' then '"NaN"'
                when 'inf' then '"Infinity"' when 'infinity' then '"Infinity"'
                when '-inf' then '"-Infinity"' when '-infinity' then '"-Infinity"'
                else {{ text }}
            end
        {%- endset %}
    {% elif column.kind == 'number' and trim_zeros %}
        {% set json = tidemark._sql('json_string', tidemark._without_trailing_zeros(text)) %}
    {% elif column.is_time %}
        {% set json = tidemark._sql('json_string', tidemark._as_text(column)) %}
    {% else %}
        {% set json = tidemark._sql('json_of_nested', value, type) or tidemark._sql('json_string', text) %}
    {% endif %}
    {{ return('case when ' ~ value ~ " is null then 'null' else " ~ json | trim ~ ' end') }}
{% endmacro %}


{% macro _without_trailing_zeros(number_text) %}
    {{ return(tidemark._rewritten(number_text, [('([.][0-9]*[1-9])0+$', '\\1'), ('[.]0+$', '')])) }}
{% endmacro %}


{# A field of a JSON object, as text. #}
{% macro _json_field(object, name) %}
    {{ return(tidemark._sql('json_field', object, tidemark._sql('json_name', name) or tidemark._literal(name))) }}
{% endmacro %}


{# Whether the object has the field, even as a null. #}
{% macro _json_has(object, name) %}
    {{ return(tidemark._sql('json_has', object, tidemark._sql('json_name', name) or tidemark._literal(name))) }}
{% endmacro %}


{# A query for the members of the JSON object `text`: _tidemark_name, and the value as text, _tidemark_member. #}
{% macro _json_members(text) %}
    {{ return(tidemark._sql(
        'json_members', 'object_text', '(select ' ~ tidemark._literal(text) ~ ' as object_text) as object_row', ''
    )) }}
{% endmacro %}


{# The value, as text, that the JSON object `text` has for the expression `name`. It may have very many. #}
{% macro _json_member(text, name) %}
    {{ return(tidemark._sql('json_member', tidemark._literal(text), name) or
        '(select max(_tidemark_members._tidemark_member) from (' ~ tidemark._json_members(text)
        ~ ') as _tidemark_members where _tidemark_members._tidemark_name = ' ~ name ~ ')') }}
{% endmacro %}


{# A query for the text of one object, from `rows` of _tidemark_name and JSON in _tidemark_member. NULL for none. #}
{% macro _json_of_members(rows) -%}
    {%- set member = tidemark._sql('json_string', '_tidemark_name') ~ " || ': ' || _tidemark_member" -%}
    select '{' || nullif({{ tidemark._sql('joined', member, '_tidemark_name', "', '") }}, '') || '}' as object_text
    from ({{ rows }}) as members
{%- endmacro %}
