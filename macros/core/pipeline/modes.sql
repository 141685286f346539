{#
    The steps in which the modes differ. Each takes the stream first.
      next_window(state, bound, is_first)    the next batch's window, or none
      read(window)                           a query for its rows
      stage(rows, window)                    a batch of conformed rows
      judge(state, batch)                    that batch with a verdict on each row
      judge_resync(state, batch)             the same for a batch that takes the place of all that is stored
      stage_retracted(state, published)      the batch to hold when that ledger row is retracted
      rebuild(state, to_checkpoint)          the writes of a full refresh, which may be told to read nothing new
      replay(state, aside)                   see replay.sql
    A derived stream has no steps for a resync, a retraction or a replay. And there are facts:
      is_partial          a batch speaks for a part of the table
      cuts_anywhere       a batch may end at any position, even one that has no row
      reads_past_holds    a later batch replaces a held one, and does not wait for it
#}
{% macro _mode(stream) %}
    {{ return({
        'changes': {
            'next_window': tidemark._next_changes,
            'read': tidemark._read_changes,
            'stage': tidemark._stage_changes,
            'judge': tidemark._judge_run_of_changes,
            'judge_resync': tidemark._judge_resync_of_changes,
            'stage_retracted': tidemark._stage_retracted_changes,
            'rebuild': tidemark._rebuild_changes,
            'replay': tidemark._replay_changes,
            'is_partial': false,
            'cuts_anywhere': true,
            'reads_past_holds': false,
        },
        'extracts': {
            'next_window': tidemark._next_extract,
            'read': tidemark._read,
            'stage': tidemark._stage_extract,
            'judge': tidemark._judge_extract,
            'judge_resync': tidemark._judge_whole_extract,
            'stage_retracted': tidemark._stage_retracted_extract,
            'rebuild': tidemark._rebuild_extract,
            'replay': tidemark._replay_extract,
            'is_partial': stream.scope != [],
            'cuts_anywhere': false,
            'reads_past_holds': not stream.scope,
        },
        'derived': {
            'next_window': tidemark._next_derivation,
            'read': tidemark._read_derivation,
            'stage': tidemark._stage_derivation,
            'judge': tidemark._judge_derivation,
            'rebuild': tidemark._rebuild_derivation,
            'is_partial': true,
        },
    }[stream.mode]) }}
{% endmacro %}
