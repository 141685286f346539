{# Rows that are read again, and differ from what was stored for the same key and version. #}

{# The payload's columns in which some of `rows`, a query, differ from the journal's entry for their version. #}
{% macro _conflicting_columns(stream, rows) %}
    {% set query %}
        select
            {%- for column in stream.payload %}
            count(case when not {{ tidemark._same([column], 'offered', 'entry') }} then 1 end)
                as differs_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from ({{ rows }}) as offered
        inner join ({{ tidemark._entries(stream) }}) as entry
            on {{ tidemark._match(stream.identity, 'offered', 'entry') }}
    {% endset %}
    {% set counts = tidemark._row(query, 'Find the columns that conflict.')
        if stream.payload and stream.version else {} %}
    {{ return(zip(stream.payload, counts.values()) | selectattr(1) | map('first') | list) }}
{% endmacro %}


{# Words to follow a count of such rows; none at all if no column is to blame. #}
{% macro _conflict_advice(columns) %}
    {{ return(
        ' Conflicts differ in ' ~ columns | map(attribute='name') | join(', ')
        ~ '; if such a column changes by itself, list it under ignore_changes.' if columns else ''
    ) }}
{% endmacro %}


{#
    A condition for `may_correct`: the row differs from its entry only in columns that no entry up to that one had a
    value in, which is how a column looks that was added since. None if no conflict of the batch is in such a column.
#}
{% macro _fills_new_columns(stream, batch) %}
    {% set conflicts = 'select * from ' ~ batch.judged ~ " where _tidemark_verdict = 'conflict'" %}
    {% set added, conditions = [], [] %}
    {% for column in tidemark._conflicting_columns(stream, conflicts) %}
        {% set first_used = tidemark._value(
            'select min(_tidemark_batch) from ' ~ stream.journal ~ ' where ' ~ column.sql ~ ' is not null',
            'Find when a column was first used.'
        ) %}
        {% do added.append(column) %}
        {% do conditions.append(
            '(' ~ tidemark._same([column], 'offered', 'entry') ~ ' or entry._tidemark_batch < ' ~ first_used ~ ')'
        ) if first_used %}
    {% endfor %}
    {% set others = tidemark._same(stream.place + stream.content | reject('in', added) | list, 'offered', 'entry') %}
    {{ return((conditions + [others]) | join(' and ') if added else none) }}
{% endmacro %}
