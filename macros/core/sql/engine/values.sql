{# Values into text and back, and times between zones. A `type` here is the engine's own spelling. #}

{% macro _literal(value, type=none) %}
    {% set text = 'null' if value is none
        else tidemark._sql('string', value | string) or "'" ~ value | replace("'", "''") ~ "'" %}
    {{ return(tidemark._from_text(text, type) if type else text) }}
{% endmacro %}


{# `value` in one of the types that _type knows. #}
{% macro _cast(value, name) %}
    {{ return('cast(' ~ value ~ ' as ' ~ tidemark._type(name) ~ ')') }}
{% endmacro %}


{# Text as a value of `type`. A time may be in ISO 8601. Text that Tidemark did not write itself `may_be_bad`. #}
{% macro _from_text(text, type, may_be_bad=false) %}
    {% if (_tidemark_engine or tidemark._engine()).parsable_time
        and tidemark._column('', type).kind in ('timestamp', 'zoned') %}
        {% set text = tidemark._sql('parsable_time', text, type) %}
    {% endif %}
    {{ return(tidemark._sql('strict_cast', text, type) if may_be_bad else 'cast(' ~ text ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{# Lossless text that no setting of the connection changes. #}
{% macro _as_text(column, alias=none) %}
    {% set expression = (alias ~ '.' if alias else '') ~ column.sql %}
    {% if column.kind == 'zoned' %}
        {{ return(tidemark._time_text(tidemark._without_zone(expression))) }}
    {% elif column.is_time %}
        {{ return(tidemark._time_text(expression, column.standard)) }}
    {% elif column.kind == 'other' %}
        {{ return(tidemark._sql('other_as_text', expression, column.type)) }}
    {% endif %}
    {{ return(column.kind == 'number' and tidemark._sql('number_as_text', expression, column.type)
        or tidemark._cast(expression, 'text')) }}
{% endmacro %}


{# Expressions that are all equal for two values only if no reader can tell those apart. Each can be sorted. #}
{% macro _telling_forms(column, alias=none) %}
    {% set value = (alias ~ '.' if alias else '') ~ column.sql %}
    {% if column.equality == 'collated' %}
        {{ return([tidemark._sql('uncollated', value)]) }}
    {% elif column.equality == 'float' %}
        {{ return([value, 'case when ' ~ value ~ ' = 0 then ' ~ tidemark._sql('sign_of_zero', value) ~ ' end']) }}
    {% elif column.equality == 'scaled' %}
        {{ return([value, 'scale(' ~ value ~ ')']) }}
    {% endif %}
    {% set text = tidemark._sql('uncollated', tidemark._as_text(column, alias)) %}
    {{ return([value, text] if column.equality == 'nested' else [text]) }}
{% endmacro %}


{# ISO 8601 text of a date, or of a UTC timestamp without a zone. #}
{% macro _time_text(expression, type='timestamp') %}
    {% set fragments = tidemark._engine().time_text %}
    {{ return(tidemark._fill(fragments[type] or fragments.timestamp or '', [expression])) }}
{% endmacro %}


{# A zoned time as a UTC timestamp without a zone. #}
{% macro _without_zone(expression) %}
    {{ return(tidemark._cast(tidemark._sql('without_zone', expression), 'timestamp')) }}
{% endmacro %}


{# A date or time column as a UTC timestamp without a zone. #}
{% macro _as_utc(column, alias=none) %}
    {% set value = (alias ~ '.' if alias else '') ~ column.sql %}
    {{ return(tidemark._without_zone(value) if column.kind == 'zoned' else tidemark._cast(value, 'timestamp')) }}
{% endmacro %}


{# The same for a user's expression, whose type is not known here. #}
{% macro _any_time_as_utc(expression) -%}
    case
        when {{ tidemark._sql('is_zoned', expression) }}
            then {{ tidemark._without_zone(tidemark._cast(expression, 'zoned')) }}
        else {{ tidemark._cast(expression, 'timestamp') }}
    end
{%- endmacro %}


{# The column `given` as a value of the type of `column`. #}
{% macro _converted(given, column, alias=none) %}
    {% set value = (alias ~ '.' if alias else '') ~ given.sql %}
    {% if given.is_time and given.kind != column.kind and 'zoned' in (given.kind, column.kind) %}
        {% set value = tidemark._as_utc(given, alias) %}
        {% set value = tidemark._sql('with_zone', value) if column.kind == 'zoned' else value %}
    {% endif %}
    {{ return(tidemark._sql('strict_cast', value, column.type)) }}
{% endmacro %}
