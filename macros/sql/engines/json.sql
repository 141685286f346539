{# Exact JSON text, on one line and never NULL. The engines' own turn decimals into floats, or times into local ones. #}

{% macro _json_object(columns, alias, trim_zeros=false) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% do parts.append(tidemark._literal(('{' if loop.first else ',') ~ tojson(column.name) ~ ':')) %}
        {% do parts.append(tidemark._json_value(alias ~ '.' ~ column.sql, column.type, trim_zeros)) %}
    {% endfor %}
    {{ return(tidemark._concatenated(parts + ["'}'"])) }}
{% endmacro %}


{% macro _json_value(value, type, trim_zeros=false) %}
    {% set column, name = dict(tidemark._column('', type), sql=value), type | lower %}
    {% set text = tidemark._cast(value, 'text') %}

    {% if modules.re.fullmatch('boolean|u?(tiny|small|big)?int(eger)?', name) %}
        {% set json = text %}
    {% elif modules.re.fullmatch('real|float|double( precision)?', name) %}
        {% set json %}
            case lower({{ text }})
                when 'nan' then '"NaN"' when '-nan' then '"NaN"'
                when 'inf' then '"Infinity"' when 'infinity' then '"Infinity"'
                when '-inf' then '"-Infinity"' when '-infinity' then '"-Infinity"'
                else {{ text }}
            end
        {%- endset %}
    {% elif column.kind == 'number' and trim_zeros %}
        {% set json = tidemark._sql('json_string',
            tidemark._rewritten(text, [('([.][0-9]*[1-9])0+$', '\\1'), ('[.]0+$', '')])
        ) %}
    {% elif column.is_time %}
        {% set json = tidemark._sql('json_string', tidemark._as_text(column)) %}
    {% else %}
        {% set json = tidemark._sql('json_of_nested', value, type) or tidemark._sql('json_string', text) %}
    {% endif %}
    {{ return('case when ' ~ value ~ " is null then 'null' else " ~ json | trim ~ ' end') }}
{% endmacro %}


{# A field of a JSON object, as text. #}
{% macro _json_field(object, name) %}
    {{ return(tidemark._sql('json_field', object, tidemark._sql('json_name', name) or tidemark._literal(name))) }}
{% endmacro %}


{# Whether the object has the field, even as a null. #}
{% macro _json_has(object, name) %}
    {{ return(tidemark._sql('json_has', object, tidemark._sql('json_name', name) or tidemark._literal(name))) }}
{% endmacro %}
