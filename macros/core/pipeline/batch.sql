{#
    The batch: rows on their way through the pipeline. A step takes one, and returns a new one with more filled in.

    Staging fills in:
      window
      staged           a work table of the rows, so that every later step sees the same ones
      published_at     the newest of the publisher's times in them, or none
      extract          for an extract, its `digest`, how many `rows` it has, how many more were `unreadable`, and
                       when it was `taken_at`, if that is known; without a cursor, its `flaws` too; and if it is
                       partial, the relation of the keys `in_scope`. If only what differs is staged, it has no digest,
                       but the relation of the keys that are `absent`. None for any other batch
    Judging:
      judged, counts   a work table with each row's verdict (see verdicts.sql), and how many there are of each
      dropped_rows     how many rows may be stored nowhere. They are counted, and left out of `staged`
      unchanged_rows   how many more could change nothing. They are counted, and left out of `judged`
      changed          the staged rows that are left to judge
      fields           what a feature adds to the ledger row, if the batch is published
      is_news          whether those fields are a change, even if no row is
      is_repeat        whether it only finds again what the ledger's last batch did
      doubt            the `reason` and `figures` of a hold, if only a person can say what the rows mean; or none
      withdrawals      writes that take entries back out of the journal
    The gates:
      reversals        a work table of the keys that go back to an earlier state, or none
      findings         what each gate found, or none if they were not tried
#}
{% macro _batch(stream, rows, window) %}
    {% set staged = tidemark._work_table(stream.relation, 'staged', rows, 'Stage the rows, and check each.') %}
    {% set published_at = tidemark._value(
        'select ' ~ tidemark._time_text('max(' ~ tidemark._as_utc(stream.published_at) ~ ')') ~ ' from ' ~ staged,
        "Find the publisher's time."
    ) if stream.published_at else none %}
    {{ return({
        'window': window,
        'staged': staged,
        'published_at': published_at,
        'extract': none,
        'judged': none,
        'counts': none,
        'dropped_rows': 0,
        'unchanged_rows': 0,
        'changed': staged,
        'fields': {},
        'is_news': false,
        'is_repeat': false,
        'doubt': none,
        'withdrawals': [],
        'reversals': none,
        'findings': none,
    }) }}
{% endmacro %}


{# A retracted extract is held as the rows that it left live, which tell neither its digest nor its time. #}
{% macro _as_recorded(batch, ledger_row) %}
    {{ return(dict(
        batch,
        window=dict(
            batch.window,
            at=ledger_row.copy_position,
            logic=fromjson(ledger_row['_logic']) if ledger_row['_logic'] else none
        ),
        published_at=ledger_row.published_at,
        extract=dict(batch.extract, digest=ledger_row.digest, taken_at=ledger_row.copy_at)
    ) if batch.extract else batch) }}
{% endmacro %}


{# When the batch's rows were so, as a literal: an extract's own time, or else now. #}
{% macro _time_of(state, batch) %}
    {{ return(tidemark._literal(
        (batch.extract and batch.extract.taken_at) or state.now, tidemark._type('timestamp')
    )) }}
{% endmacro %}
