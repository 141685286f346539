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
      logic, basis       of a derived stream (see derived/logic.sql and derived/window.sql)
      rows         a query for its conformed rows, if the audit has a say in them; and how many are `late_rows`
      at           the position of an extract that is late, and so leaves the checkpoint at `to`
      gap          which positions are missing before or in it, in words; or none
      is_last      whether the run ends with it
      progress     words that follow its line in the log
      extracted_at, expected_rows, unreadable_rows       what the manifest says of an extract
#}
{% macro _window(
    after=none, overlap=false, floor=none, start=none, to=none, or_null=false, gap=none, is_last=true, progress='',
    rows=none, late_rows=0, at=none,
    scopes=none, extracted_at=none, expected_rows=none, unreadable_rows=none, logic=none, basis=none
) %}
    {{ return({
        'after': after, 'overlap': overlap, 'floor': floor, 'start': start, 'to': to, 'or_null': or_null,
        'scopes': scopes, 'gap': gap, 'is_last': is_last, 'progress': progress, 'logic': logic, 'basis': basis,
        'rows': rows, 'late_rows': late_rows, 'at': at,
        'extracted_at': extracted_at, 'expected_rows': expected_rows, 'unreadable_rows': unreadable_rows,
    }) }}
{% endmacro %}


{# The model's query within a window; without one, all of it. #}
{% macro _read(stream, window=none) -%}
    {%- set window = window or tidemark._window() -%}
    {%- set query = namespace(sql=stream.query.sql) -%}
    {%- for scan in stream.query.scans -%}
        {%- set place = [] -%}
        {%- for expression in scan.place -%}
            {%- do place.append('(' ~ expression ~ ')') -%}
        {%- endfor -%}
        {%- set query.sql = query.sql | replace('true ' ~ scan.marker, tidemark._within(stream, window, place)) -%}
    {%- endfor -%}
    select * from (
{{ query.sql }}
    ) as model_rows
    where {{ tidemark._within(stream, window) }}
{%- endmacro %}


{# A condition: the row lies in the window, by the columns of the stream's place or by these expressions for them. #}
{% macro _within(stream, window, place=none) %}
    {% set conditions, place = [], place or tidemark._expressions(stream.place) %}
    {% for end, operator in {'after': '>', 'floor': '>', 'start': '>=', 'to': '<='}.items()
        if window[end] is not none %}
        {% do conditions.extend(stream.positions.conditions(stream, window, end, operator, place)) %}
    {% endfor %}
    {% set within = conditions | join(' and ') or 'true' %}
    {% if window.or_null and conditions %}
        {{ return('((' ~ within ~ ') or ' ~ place | join(' is null or ') ~ ' is null)') }}
    {% endif %}
    {{ return(within) }}
{% endmacro %}
