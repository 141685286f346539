{# Judges what the source has at the positions of `aside`, and the rows themselves where it has lost those. #}
{% macro _replay_changes(stream, state, aside) %}
    {# A resync has said what became of every key, so an earlier row could only bring back one that is gone. #}
    {% set waiting %}
        aside._tidemark_batch >= (
            select coalesce(max(batch), 0) from {{ stream.ledger }} where outcome = 'resynced' and decision is null
        )
        and not exists (
            select 1 from {{ stream.journal }} as later
            where
                {{ tidemark._match(stream.identity + stream.place, 'later', 'aside') }}
                and later._tidemark_batch > aside._tidemark_batch
        )
    {% endset %}
    {% set window = tidemark._should_be_read(stream, state.checkpoint) %}
    {% set is_lost = 'coalesce(' ~ tidemark._is_discarded(stream, aside)
        ~ (' or ' ~ tidemark._cursor_is(stream, '<=', window.after, 'aside') if window.after is not none else '')
        ~ ', true)' %}
    {% set copies = tidemark._copies(stream, aside, waiting ~ ' and ' ~ is_lost) %}
    {% set sought = tidemark._work_table(
        stream.relation, 'sought', 'select * from ' ~ aside ~ ' as aside where ' ~ waiting ~ ' and not ' ~ is_lost,
        'Find the rows to read again.'
    ) %}

    {% set start = tidemark._value(tidemark._pick_position(stream, 'select * from ' ~ sought), 'Find the first.') %}
    {% set rows %}
        {{ tidemark._checked_again(stream, copies) }}
        {%- if start is not none and state.checkpoint is not none %}

        union all

        select * from ({{ tidemark._conformed(stream, tidemark._read(stream, dict(window, start=start))) }}) as offered
        where
            {{ tidemark._is_among(stream.place, sought, 'offered') }}
            -- What else is at such a position, and was stored, stays as it is.
            and (
                {{ tidemark._is_among(stream.identity + stream.place, sought, 'offered') }}
                or not {{ tidemark._is_among(stream.identity + stream.place, stream.journal, 'offered') }}
            )
        {%- endif %}
    {% endset %}
    {% set staged = tidemark._stage_changes(stream, rows, tidemark._window(to=state.checkpoint, overlap=true)) %}

    {# What a person has turned down stays out, but the rows that are replayed must not keep themselves out. #}
    {% set others %}
        select * from {{ stream.quarantine }} as kept
        where
            _tidemark_reason = 'held'
            or not exists (
                select 1 from {{ staged.staged }} as staged
                where {{ tidemark._match_with_nulls(stream.identity, 'staged', 'kept') }}
            )
    {% endset %}
    {% set unknowing = dict(
        stream, quarantine=tidemark._work_table(stream.relation, 'others', others, 'Find what stays set aside.')
    ) %}
    {{ return({
        'batch': tidemark._judge_changes(unknowing, state, staged, {'may_correct': 'false'}), 'copies': copies,
    }) }}
{% endmacro %}
