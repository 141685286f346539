{#
    A source may move behind the checkpoint: it is emptied and numbered from 1 again, or its positions sort wrongly.
    No window would read those rows, so the stream is held with no batch. Only a person ends that, since the source
    passing the checkpoint again brings none of them back.
#}

{# The writes of such a hold, or none. #}
{% macro _hold_if_rewound(stream, state, bound) %}
    {# Another hold can be found again afterwards, but a retraction's cannot, so that is never replaced. #}
    {% if not (stream.cursor and stream.settings.gates.rewound)
        or (state.hold and state.hold.reason in ('rewound', 'retracted')) %}
        {{ return([]) }}
    {% endif %}
    {% set found = tidemark._first(tidemark._at('find_unread', stream, state, bound)) %}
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


{# The positions up to `to` whose rows should be stored: not those that an operation or a person has given up. #}
{% macro _should_be_read(stream, to) %}
    {% set floor %}
        select cursor_to from {{ stream.ledger }}
        where {{ tidemark._outcome_that('forgives') }} or (reason = 'rewound' and decision = 'reject')
        order by batch desc
        limit 1
    {% endset %}
    {{ return(tidemark._window(after=tidemark._value(floor, 'Find what need not have been read.'), to=to)) }}
{% endmacro %}
