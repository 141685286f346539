{#
    The quarantine by kind of reason.
    A cast's reason quotes the bad value, so as stored there may be one for each row.
#}
{% macro _quarantine_summary(stream, samples) %}
    {% set fixed = [tidemark._literal('conflict')] %}
    {% for column in stream.columns %}
        {% do fixed.append(tidemark._literal('invalid: ' ~ column.name ~ ' is NULL')) %}
    {% endfor %}
    {% for name in stream.settings.checks %}
        {% do fixed.append(tidemark._literal('invalid: check ' ~ name ~ ' failed')) %}
    {% endfor %}

    {% set by_kind %}
        (
            select
                {{ tidemark._list(stream.columns) }},
                _tidemark_batch,
                case
                    when _tidemark_reason in ('held', {{ fixed | join(', ') }}) then _tidemark_reason
                    {%- for column in stream.columns %}
                    {%- set start = 'invalid: ' ~ column.name ~ ": '" %}
                    when substr(_tidemark_reason, 1, {{ start | length }}) = {{ tidemark._literal(start) }}
                        then {{ tidemark._literal('invalid: ' ~ column.name ~ ' cannot be cast') }}
                    {%- endfor %}
                    {#- The model wrote this reason itself, and may have put a value in it. #}
                    else {{ '_tidemark_reason' if samples else "'invalid: another reason'" }}
                end as _tidemark_reason
            from {{ stream.quarantine }}
        )
    {% endset %}
    {% set summary = tidemark._quarantine_report(dict(stream, quarantine=by_kind | trim)) %}
    {{ return(dict(summary, samples=summary.samples if samples else [])) }}
{% endmacro %}
