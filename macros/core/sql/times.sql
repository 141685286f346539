{# Times and lengths of time, as text in Jinja. #}

{# The seconds in text such as '15 minutes'; none if it is no such text. #}
{% macro _seconds(interval) %}
    {% set parts = tidemark._full_match('(?i)\\s*(\\d+)\\s*(second|minute|hour|day|week)s?\\s*', interval | string) %}
    {% set units = {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800} %}
    {{ return(parts[1] | int * units[parts[2] | lower] if parts else none) }}
{% endmacro %}


{# `time`, as _time_text spells it, so many seconds later. #}
{% macro _later(time, seconds) %}
    {% set moved = modules.datetime.datetime.fromisoformat(time[:-1])
        + modules.datetime.timedelta(microseconds=(seconds | float * 1000000) | round | int) %}
    {{ return(tidemark._iso_text(moved)) }}
{% endmacro %}


{# A UTC datetime as _time_text spells it. dbt 2 gives nine digits for %f. #}
{% macro _iso_text(time) %}
    {{ return(time.strftime('%Y-%m-%dT%H:%M:%S.%f')[:26] ~ 'Z') }}
{% endmacro %}
