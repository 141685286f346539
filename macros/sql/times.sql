{# Times and lengths of time, as text in Jinja. #}

{# The seconds in text such as '15 minutes'; none if it is no such text. #}
{% macro _seconds(interval) %}
    {% set parts = modules.re.fullmatch('(?i)\\s*(\\d+)\\s*(second|minute|hour|day|week)s?\\s*', interval | string) %}
    {% set units = {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800} %}
    {{ return(parts[1] | int * units[parts[2] | lower] if parts else none) }}
{% endmacro %}


{# `time`, as _time_text spells it, so many seconds later. #}
{% macro _later(time, seconds) %}
    {% set moved = modules.datetime.datetime.fromisoformat(time)
        + modules.datetime.timedelta(seconds=seconds | float) %}
    {{ return(moved.strftime('%Y-%m-%dT%H:%M:%S.%fZ')) }}
{% endmacro %}
