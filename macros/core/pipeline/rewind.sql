{#
    A source that uses its positions again has lost its order, so the stream is held with no batch. Only a person ends
    that, since the source passing the checkpoint again brings none of those rows back.
#}

{% macro _hold_as_rewound(stream, state, explanation) %}
    {{ return([tidemark._record(stream, state, {
        'outcome': 'held',
        'reason': 'rewound',
        'explanation': explanation,
        'held_to': state.checkpoint,
        'held_batch': state.next_batch,
        'incident': state.hold.incident if state.hold else state.next_batch,
        'inserts': 0,
        'updates': 0,
        'deletes': 0,
    })]) }}
{% endmacro %}


{% macro _is_held_as_rewound(stream, state) %}
    {{ return(state.hold and state.hold.reason == 'rewound' and stream.settings.gates.rewound) }}
{% endmacro %}


{#
    The positions up to `to` whose rows should be stored: not those that a person has given up, or an operation that
    `forgives`, a condition on its ledger row.
#}
{% macro _should_be_read(stream, to, forgives=none) %}
    {% set floor %}
        select cursor_to from {{ stream.ledger }}
        where {{ forgives or tidemark._outcome_that('forgives') }} or (reason = 'rewound' and decision = 'reject')
        order by batch desc
        limit 1
    {% endset %}
    {{ return(tidemark._window(after=tidemark._value(floor, 'Find what need not have been read.'), to=to)) }}
{% endmacro %}
