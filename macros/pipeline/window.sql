{#
    The window: which of the source's rows a step reads. Its ends are positions, and none leaves one open.
      after        rows above this position
      overlap      and those within the lookback below it
      floor        but never at or below this position
      start        rows from this position on
      to           rows up to this position
      or_null      and rows without a position
    That of a batch also has:
      scopes       those that it speaks for (see scopes.sql). None is the whole table; with an empty list, it says
                   nothing of a key that it lacks
      gap          which positions are missing before or in it, in words; or none
      is_last      whether the run ends with it
      progress     words that follow its line in the log
      extracted_at, expected_rows, unreadable_rows       what the manifest says of an extract
#}
{% macro _window(
    after=none, overlap=false, floor=none, start=none, to=none, or_null=false, gap=none, is_last=true, progress='',
    scopes=none, extracted_at=none, expected_rows=none, unreadable_rows=none
) %}
    {{ return({
        'after': after, 'overlap': overlap, 'floor': floor, 'start': start, 'to': to, 'or_null': or_null,
        'scopes': scopes, 'gap': gap, 'is_last': is_last, 'progress': progress,
        'extracted_at': extracted_at, 'expected_rows': expected_rows, 'unreadable_rows': unreadable_rows,
    }) }}
{% endmacro %}


{# The model's query within a window; without one, all of it. #}
{% macro _read(stream, window=none) -%}
    {%- set window = window or tidemark._window() -%}
    {%- set query = namespace(sql=stream.query.sql) -%}
    {%- for scan in stream.query.scans -%}
        {%- set expressions = [] -%}
        {%- for expression in scan.expressions -%}
            {%- do expressions.append('(' ~ expression ~ ')') -%}
        {%- endfor -%}
        {%- set query.sql = query.sql | replace(
            'true ' ~ scan.marker, tidemark._within(stream, window, expressions)
        ) -%}
    {%- endfor -%}
    select * from (
{{ query.sql }}
    ) as model_rows
    where {{ tidemark._within(stream, window, tidemark._expressions(stream.cursor)) }}
{%- endmacro %}


{% macro _within(stream, window, expressions) %}
    {% set conditions = [] %}
    {% for name, operator in {'after': '>', 'floor': '>', 'start': '>=', 'to': '<='}.items()
        if window[name] is not none %}
        {% if name == 'after' and window.overlap %}
            {% do conditions.append(expressions[0] ~ ' >= ' ~ tidemark._overlap_start(stream, window.after)) %}
        {% else %}
            {% do conditions.append(
                tidemark._compare(expressions, operator, tidemark._position_literals(stream, window[name]))
            ) %}
        {% endif %}
    {% endfor %}
    {% set within = conditions | join(' and ') or 'true' %}
    {% if window.or_null and conditions %}
        {{ return('((' ~ within ~ ') or ' ~ expressions | join(' is null or ') ~ ' is null)') }}
    {% endif %}
    {{ return(within) }}
{% endmacro %}


{# The lowest value of the cursor's first column that the lookback reads again. #}
{% macro _overlap_start(stream, checkpoint) %}
    {% set start, lookback = tidemark._position_literals(stream, checkpoint)[0], stream.settings.lookback %}
    {% if not lookback %}
        {{ return(start) }}
    {% elif lookback is string %}
        {% set start = tidemark._cast(start, 'timestamp') if stream.cursor[0].kind == 'date' else start %}
        {# In seconds, because a day's length depends on the connection's time zone. #}
        {{ return(start ~ " - interval '" ~ tidemark._seconds(lookback) ~ "' second") }}
    {% elif stream.cursor[0].is_unsigned %}
        {{ return(start ~ ' - least(' ~ start ~ ', ' ~ lookback ~ ')') }}
    {% endif %}
    {{ return(start ~ ' - ' ~ lookback) }}
{% endmacro %}
