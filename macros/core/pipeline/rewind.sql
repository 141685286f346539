{#
    A source may move behind the checkpoint: it is emptied and numbered from 1 again, or its positions sort wrongly.
    No window would read those rows, so the stream is held with no batch. Only a person ends that, since the source
    passing the checkpoint again brings none of them back.
#}

{# The writes of such a hold, or none. `find_unread` is the mode's step, which says in words what was never read. #}
{% macro _hold_if_rewound(stream, state, bound, find_unread) %}
    {# Another hold can be found again afterwards, but a retraction's cannot, so that is never replaced. #}
    {% if not (stream.cursor and stream.settings.gates.rewound)
        or (state.hold and state.hold.reason in ('rewound', 'retracted')) %}
        {{ return([]) }}
    {% endif %}
    {% set found = (stream.cursor[0].kind == 'text' and tidemark._misordered_text(stream, state, bound))
        or (state.checkpoint is not none and find_unread(stream, state, bound)) %}
    {{ return([tidemark._record(stream, state, {
        'outcome': 'held',
        'reason': 'rewound',
        'explanation': found,
        'held_to': state.checkpoint,
        'held_batch': state.next_batch,
        'incident': state.hold.incident if state.hold else state.next_batch,
        'inserts': 0,
        'updates': 0,
        'deletes': 0,
    })] if found else []) }}
{% endmacro %}


{% macro _is_held_as_rewound(stream, state) %}
    {{ return(state.hold and state.hold.reason == 'rewound' and stream.settings.gates.rewound) }}
{% endmacro %}


{#
    The positions up to `to` whose rows should be stored: not those that a resync covers, that a person has given up,
    or at which a key that has been readmitted since was left out.
#}
{% macro _should_be_read(stream, to) %}
    {% set floor %}
        select cursor_to from {{ stream.ledger }}
        where outcome in ('resynced', 'readmitted') or (reason = 'rewound' and decision = 'reject')
        order by batch desc
        limit 1
    {% endset %}
    {{ return(tidemark._window(after=tidemark._value(floor, 'Find what need not have been read.'), to=to)) }}
{% endmacro %}


{# Text puts '10' before '9'. Numbers that are padded, or as long as a date, outgrow their length only from a 9. #}
{% macro _misordered_text(stream, state, bound) %}
    {% set column = stream.cursor[0] %}
    {% for whole in [state.checkpoint, bound.to] | select | unique %}
        {% for text, parts, position in tidemark._numbered_texts(stream, whole) %}
            {% set digits = parts[2] | length + 1 %}
            {% set query %}
                select min({{ column.sql }})
                from ({{ tidemark._positions(stream, tidemark._should_be_read(stream, position)) }}) as source
                where
                    substr({{ column.sql }}, 1, {{ parts[1] | length }}) = {{ tidemark._literal(parts[1]) }}
                    and {{ tidemark._matches(
                        'substr(' ~ column.sql ~ ', ' ~ (parts[1] | length + 1) ~ ', ' ~ digits ~ ')',
                        '[1-9][0-9]{' ~ (digits - 1) ~ '}'
                    ) }}
            {% endset %}
            {% set larger = tidemark._value(query, 'Look for a larger number that sorts lower.') %}
            {% if larger %}
                {{ return('the cursor ' ~ column.name ~ " is text, in which '" ~ tidemark._shown(larger)
                    ~ "' comes before '" ~ tidemark._shown(text) ~ "'. Cast it to a number under a new name, and "
                    ~ 'keep the history with `tidemark migrate ' ~ stream.name ~ '`; or start over with '
                    ~ '`tidemark reset ' ~ stream.name ~ '`') }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# Where a position leads with such a number: that text, its match, and the position. Like partitions go together. #}
{% macro _numbered_texts(stream, position) %}
    {% set is_list, alike, found = stream.cursor | length > 1, {}, [] %}
    {% set positions = fromjson(position) if stream.partition else {'': fromjson(position) if is_list else position} %}
    {% for name, at in positions.items() %}
        {% set text = at[0] if is_list else at %}
        {% set parts = tidemark._full_match('([^0-9]*)([1-9][0-9]{0,6}|9[0-9]*)([^0-9].*)?', text) %}
        {% do alike.setdefault(parts[1] ~ parts[2] | length, (parts, []))[1].append(name) if parts %}
    {% endfor %}
    {% for parts, names in alike.values() %}
        {% do found.append((parts[0], parts, tidemark._among(position, names) if stream.partition else position)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
