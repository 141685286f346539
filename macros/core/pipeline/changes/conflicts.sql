{# Rows that are read again, and differ from what was stored for the same key and version. #}

{# The payload's columns in which some of `rows`, a query, differ from the journal's entry for their version. #}
{% macro _conflicting_columns(stream, rows) %}
    {% set counts = tidemark._differing_counts(
        stream.payload,
        stream.identity,
        tidemark._apart(rows),
        tidemark._apart(tidemark._entries(stream, keys='(' ~ rows ~ ')'))
    ) if stream.version else {} %}
    {{ return(stream.payload | selectattr('name', 'in', counts) | list) }}
{% endmacro %}


{# By name, each of `columns` in which rows of two relations with the same `key` differ, and how many pairs do. #}
{% macro _differing_counts(columns, key, one, other) %}
    {% set totals = [] %}
    {% set pairs %}
        select
            {%- for column in columns %}
            {%- do totals.append('count(differs_' ~ loop.index ~ ') as differs_' ~ loop.index) %}
            case when not {{ tidemark._same([column], 'one', 'other') }} then 1 end
                as differs_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ one }} as one
        inner join {{ other }} as other on {{ tidemark._match(key, 'one', 'other') }}
    {% endset %}
    {% set counts = tidemark._row(
        'select ' ~ totals | join(', ') ~ ' from ' ~ tidemark._apart(pairs) ~ ' as pairs',
        'Find the columns that differ.'
    ) if columns else {} %}
    {{ return(dict(zip(columns | map(attribute='name'), counts.values()) | selectattr(1))) }}
{% endmacro %}


{# Sentences on what would end the conflicts among `rows`, a query; or none. #}
{% macro _conflict_advice(stream, rows) %}
    {% if not stream.version %}
        {{ return(none) }}
    {% endif %}
    {% set place = stream.identity + stream.place | reject('in', stream.identity) | list %}
    {% set query %}
        select
            count(*) as places,
            count(case when _tidemark_is_read_again then 1 end) as read_again,
            count(case when _tidemark_rivals > 1 then 1 end) as shared,
            {{ 'min(' ~ tidemark._position_text(stream.home) ~ ')' if stream.home else 'null' }} as part
        from (
            select placed.*, {{ tidemark._is_among(place, stream.journal, 'placed') }} as _tidemark_is_read_again
            from (
                select {{ tidemark._list(place) }}, count(*) as _tidemark_rivals
                from ({{ rows }}) as conflicts
                group by {{ tidemark._list(place) }}
            ) as placed
        ) as told
    {% endset %}
    {% set found = tidemark._row(query, 'See where the conflicts are.') %}
    {% if not found.places or (found.shared and not found.read_again) %}
        {{ return(none) }}
    {% elif stream.home and not found.read_again %}
        {{ return('A key came in a second partition. ' ~ tidemark._cure(stream, 'moved', found.part)) }}
    {% endif %}

    {% set names = tidemark._conflicting_columns(stream, rows) | map(attribute='name') | join(', ') %}
    {% if found.read_again %}
        {{ return('Conflicts differ in ' ~ names ~ '; if such a column changes by itself, list it under ignore_changes.'
            if names else none) }}
    {% endif %}
    {{ return('Changes at different positions have the same version' ~ (', and differ in ' ~ names if names else '')
        ~ '. ' ~ tidemark._cure(stream, 'tied') if stream.cursor | reject('in', stream.version) | list else none) }}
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
            'select min(_tidemark_batch) from ' ~ stream.journal ~ ' as entry where ' ~ column.sql ~ ' is not null',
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
