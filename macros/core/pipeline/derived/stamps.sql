{#
    A stamp is a column whose one value is this run's time or id. Returns those of `columns` that are, in `count`
    `rows`, which have the engine's time at their query as _tidemark_now. A real time must never be taken for one.
#}
{% macro _stamps(stream, columns, rows, count) %}
    {% set texts, suspects, tests = [], [], [] %}
    {% for column in [tidemark._column('_tidemark_now', tidemark._type('zoned'))] + columns %}
        {% do texts.append('substr(' ~ tidemark._as_text(column) ~ ', 1, 64) as value_' ~ loop.index) %}
    {% endfor %}
    {% set values = tidemark._row(
        'select ' ~ texts | join(', ') ~ ' from ' ~ rows ~ ' limit 1', 'Look for columns that only tell the run.'
    ).values() | list %}

    {% for column, value in zip(columns, values[1:])
        if value and tidemark._tells_the_run(stream, value | string, values[0], count) %}
        {% do suspects.append(column) %}
        {% do tests.append('count({0}) = count(*) and min({0}) = max({0}) as is_one_' | replace('{0}', column.sql)
            ~ loop.index) %}
    {% endfor %}
    {% set are_one = tidemark._row('select ' ~ tests | join(', ') ~ ' from ' ~ rows, 'See whether all rows agree.')
        if suspects else {} %}
    {{ return(zip(suspects, are_one.values()) | selectattr(1) | map('first') | list) }}
{% endmacro %}


{% macro _may_be_stamps(stream) %}
    {{ return(stream.payload | selectattr('kind', 'in', ['zoned', 'timestamp', 'text']) | list) }}
{% endmacro %}


{% macro _tells_the_run(stream, text, now, count) %}
    {% set time = tidemark._full_match(
        '(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d):(\\d\\d(?:[.]\\d+)?)(?:Z| UTC| ?[+-]\\d\\d(?::?\\d\\d)?)?', text
    ) %}
    {% if not time %}
        {{ return(text == invocation_id | string) }}
    {% endif %}

    {# To the millisecond, in any time zone. #}
    {% set start = tidemark._iso_text(run_started_at) %}
    {% for moment in [start, now] if (time[3] | float - moment[17:-1] | float) | abs < 0.001
        and tidemark._later(moment, -86400)[:10] <= time[1] and time[1] <= tidemark._later(moment, 86400)[:10] %}
        {{ return(true) }}
    {% endfor %}

    {# The start as the query spells it out, to the second; or a moment of the run, if that is not one row's own. #}
    {% set in_utc = time[1] ~ 'T' ~ time[2] ~ ':' ~ time[3] %}
    {{ return(
        (in_utc[:19] == start[:19] and start[11:19] in stream.query.sql)
        or (count > 1 and start <= in_utc and in_utc <= tidemark._later(now, 1))
    ) }}
{% endmacro %}
