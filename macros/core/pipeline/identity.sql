{# Telling whether rows are ones that were judged before. #}

{# A digest of the staged rows that are invalid, with their problems, which their values need not tell. #}
{% macro _flaws(stream, rows) %}
    {% set flawed = tidemark._digest(
        dict(stream, content=stream.content + [tidemark._column('_tidemark_problem', 'text')]),
        '(select * from ' ~ rows ~ ' where _tidemark_problem is not null) as flawed'
    ) %}
    {{ return(flawed.digest if flawed.rows else 'none') }}
{% endmacro %}


{#
    The stream without those columns in its `content` that merely stamp the staged rows with this run: the time now,
    or dbt's id for it. The same rows would have other values there in the next. A column that is `known` by name
    to have been one need only have a single value.
#}
{% macro _unstamped(stream, state, staged, known=[]) %}
    {% set suspects = stream.payload | selectattr('kind', 'in', ['zoned', 'timestamp', 'text']) | list %}
    {% set query %}
        select
            {%- for column in suspects %}
            min({{ column.sql }}) = max({{ column.sql }}) and
            {%- if column.name in known %} true
            {%- elif column.is_time %}
            min({{ tidemark._as_utc(column) }})
                between {{ tidemark._literal(tidemark._later(state.now, -86400), tidemark._type('timestamp')) }}
                and {{ tidemark._literal(tidemark._later(state.now, 86400), tidemark._type('timestamp')) }}
            {%- else %}
            (
                min({{ column.sql }}) = {{ tidemark._literal(invocation_id) }}
                or min({{ column.sql }}) like '{{ run_started_at.strftime('%Y-%m-%d_%H:%M:%S') }}%'
            )
            {%- endif %} as is_stamp_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ staged }}
    {% endset %}
    {% set found = tidemark._row(query, 'Look for columns that only tell the run.') if suspects else {} %}
    {% set stamps = zip(suspects, found.values()) | selectattr(1) | map('first') | list %}
    {{ return(dict(stream, content=stream.content | reject('in', stamps) | list)) }}
{% endmacro %}


{# The stream as if the columns with these `names` were under ignore_changes. #}
{% macro _ignoring(stream, names) %}
    {{ return(dict(
        stream,
        payload=stream.payload | rejectattr('name', 'in', names) | list,
        content=stream.content | rejectattr('name', 'in', names) | list
    ) if names else stream) }}
{% endmacro %}


{# Whether an extract without a cursor is the one at the checkpoint, with the same rows invalid in the same way. #}
{% macro _was_judged(stream, state, extract) %}
    {% if not extract.digest or extract.digest != state.checkpoint %}
        {{ return(false) }}
    {% endif %}
    {% set newest %}
        select max(batch) from {{ stream.ledger }}
        where
            {{ tidemark._outcome_that('forgives') }}
            or (held_batch is null and (copy_position is not null or decision = 'reject'))
    {% endset %}
    {% set judged = tidemark._ledger_rows(stream, 'batch = (' ~ newest ~ ')')[0] %}
    {# What was held of a retracted extract lacked its invalid rows, so its rejection has no fingerprint. #}
    {{ return(judged['_fingerprint'] == extract.flaws if judged['_fingerprint'] else judged.decision == 'reject') }}
{% endmacro %}


{# The `digest`, `rows` and `flaws` of a source without a cursor, as it is now. #}
{% macro _overwritten_extract(stream) %}
    {% set rows = '(' ~ tidemark._conformed(stream, tidemark._read(stream)) ~ ') as extract_row' %}
    {{ return(dict(tidemark._digest(stream, rows), flaws=tidemark._flaws(stream, rows))) }}
{% endmacro %}
