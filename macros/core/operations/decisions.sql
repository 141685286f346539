{# Records a decision on the held batch, and carries it out. #}
{% macro _decide(stream, signature, decision, as_change, batch, dry_run) %}
    {% set state = tidemark._state(stream) %}
    {% set hold = state.hold %}
    {% do tidemark._require_decidable(stream, hold, decision, as_change, batch) %}

    {% set held = tidemark._judge_held(stream, state) %}
    {% set effect = tidemark._decision_effect(hold, held.counts, decision, as_change) %}
    {% set facts = {
        'decision': decision, 'batch': hold.batch, 'reason': hold.reason, 'changes': tidemark._changes(held),
    } %}
    {% if dry_run %}
        {{ return(tidemark._conclude(stream, 'Dry run: ' ~ decision ~ ' ' ~ effect, facts, dry_run=true)) }}
    {% endif %}

    {# The rows are as the model gave them then, whatever it is now. #}
    {% set signature = dict(signature, refers_to=hold.batch, transform_version=hold.transform_version) %}
    {% set moves = dict(tidemark._hold_fields(none), cursor_to=hold.held_to) if decision == 'reject' else {} %}
    {# What is held of a retracted extract lacks its invalid rows. #}
    {% do moves.update({'_fingerprint': held.extract.flaws}) if moves and held.extract and hold.reason != 'retracted' %}
    {% set writes = [tidemark._record(stream, state, dict(
        signature, outcome='decided', decision=decision, reason=hold.reason, explanation=effect, **moves
    ))] %}

    {% set decided = tidemark._state_after(state, writes[0].row) %}
    {% if (decision, hold.reason) == ('accept', 'rewound') %}
        {# As after any resync, the source is no longer expected to have what is stored. #}
        {% do writes.append(tidemark._record(stream, decided, dict(
            signature, outcome='resynced', explanation='from the start', cursor_to=none, **tidemark._hold_fields(none)
        ))) %}
    {% elif decision == 'accept' and held.doubt %}
        {% do writes.extend(tidemark._declared('holds')[held.doubt.reason].accept(stream, decided, held, signature)) %}
    {% elif decision == 'accept' or (decision == 'partial' and hold.reason in tidemark._declared('holds')) %}
        {% set is_correction = hold.reason == 'restated' and not as_change %}
        {% set accepted = tidemark._with_corrections(stream, held) if is_correction else held %}
        {% do writes.extend(tidemark._publish(stream, decided, accepted, signature)) %}
    {% elif decision == 'partial' %}
        {% set stays_held = dict(signature, cursor_to=state.checkpoint, **tidemark._hold_fields(hold)) %}
        {% do writes.extend(
            tidemark._publish(stream, decided, tidemark._without_reversals(stream, held), stays_held)
        ) %}
    {% endif %}
    {% do tidemark._commit(stream, state, writes) %}
    {{ return(tidemark._conclude(stream, 'Recorded for batch ' ~ hold.batch ~ ': ' ~ decision ~ ' ' ~ effect, facts)) }}
{% endmacro %}


{#
    A derived stream that left out a batch would no longer equal its query. Where the version is the cursor, rows that
    are read from the start again would lose to the stored ones.
#}
{% macro _decisions_for(stream, reason) %}
    {% set can_start_over = not stream.version | select('in', stream.cursor) | list %}
    {% if tidemark._mode_rules(stream.mode).follows %}
        {{ return(['wait', 'accept']) }}
    {% elif reason in tidemark._declared('holds') %}
        {{ return(tidemark._declared('holds')[reason].decisions(stream)) }}
    {% endif %}
    {{ return({
        'restated': ['wait', 'accept', 'partial', 'reject'],
        'gap': ['wait', 'accept'],
        'rewound': ['wait', 'accept', 'reject'] if can_start_over else ['wait', 'reject'],
    }.get(reason, ['wait', 'accept', 'reject'])) }}
{% endmacro %}


{% macro _require_decidable(stream, hold, decision, as_change, batch) %}
    {% if not hold %}
        {% do tidemark._fail(stream.subject, 'nothing is held, so there is nothing to decide. '
            ~ 'To withdraw a published batch, use retract.') %}
    {% endif %}
    {% if batch is not none and batch | string != hold.batch | string %}
        {% do tidemark._fail(stream.subject, 'the held batch is ' ~ hold.batch ~ ', not ' ~ batch
            ~ '; a newer one may have arrived. Look again with `tidemark show ' ~ stream.name ~ '`.') %}
    {% endif %}
    {% set decisions = tidemark._decisions_for(stream, hold.reason) %}
    {% if decision not in decisions %}
        {% do tidemark._fail(stream.subject, tojson(decision)
            ~ ' is not a decision for a hold with reason ' ~ hold.reason ~ '. Choose from: ' ~ decisions | join(', ')
            ~ ('; or resync from an extract' if hold.reason in ['gap', 'rewound'] + tidemark._declared('holds') | list)
            ~ (', or start over with `tidemark reset ' ~ stream.name ~ '`' if hold.reason == 'rewound') ~ '.') %}
    {% endif %}
    {% if as_change and (decision, hold.reason) != ('accept', 'restated') %}
        {% do tidemark._fail(stream.subject, 'as_change applies only to accepting a restated batch. Leave it out.') %}
    {% endif %}
{% endmacro %}


{# The held batch, staged again from its evidence, and judged against the stream as it stands now. #}
{% macro _judge_held(stream, state) %}
    {% set mode, hold = tidemark._mode(stream), state.hold %}
    {% set rows %}
        select {{ tidemark._list(stream.row) }}, _tidemark_problem
        from {{ stream.quarantine }}
        where _tidemark_batch = {{ hold.batch }}
    {% endset %}
    {# A partial batch is held with its tombstones, and a rewound source with no rows: neither implies any more. #}
    {% set window = tidemark._window(
        to=hold.held_to,
        overlap=stream.settings.lookback is not none,
        unreadable_rows=hold.copy_unreadable,
        late_rows=hold.get('rows_late') or 0,
        scopes=[] if mode.is_partial or hold.reason == 'rewound' else none
    ) %}
    {% set staged = tidemark._as_recorded(mode.stage(stream, rows, window), hold) %}
    {% set judging = tidemark._ignoring(stream, state.audit.get('stamps', [])) if stream.version else stream %}
    {{ return(tidemark._with_reversals(judging, state, mode.judge(judging, state, staged))) }}
{% endmacro %}


{# What a decision does to this batch, as words that follow its name. #}
{% macro _decision_effect(hold, counts, decision, as_change=false) %}
    {% set changes = counts.inserts + counts.updates + counts.deletes %}
    {% set reversals = tidemark._count(counts.reversals, 'reversal') %}
    {% set moves = 'moves the checkpoint to ' ~ tidemark._shown(hold.held_to) %}
    {% if decision == 'wait' %}
        {{ return('publishes nothing, and stops the alert while the hold lasts.') }}
    {% elif hold.reason == 'rewound' %}
        {{ return(
            'keeps the table, and has the next run read the source from its start.' if decision == 'accept'
            else 'goes on from ' ~ tidemark._shown(hold.held_to) ~ ', and never reads the rows at or below it.'
        ) }}
    {% elif decision == 'reject' %}
        {{ return('discards ' ~ tidemark._count(changes, 'valid change') ~ ' and ' ~ moves ~ '.') }}
    {% elif hold.reason in tidemark._declared('holds') %}
        {{ return(tidemark._declared('holds')[hold.reason].effects[decision] ~ ' and ' ~ moves ~ '.') }}
    {% elif decision == 'partial' %}
        {{ return(
            'publishes ' ~ tidemark._count(changes - counts.reversals, 'change') ~ ' and keeps ' ~ reversals ~ ' held.'
        ) }}
    {% endif %}
    {% set detail = {
        'restated': ', with ' ~ reversals ~ (' as real changes,' if as_change else ' as corrections,'),
        'gap': ', records the loss (' ~ hold.explanation ~ '),',
    }.get(hold.reason, '') %}
    {{ return('publishes ' ~ tidemark._count(changes, 'change') ~ detail ~ ' and ' ~ moves ~ '.') }}
{% endmacro %}


{# A reversal accepted as a correction says that the state never ended, so it is valid from where that began. #}
{% macro _with_corrections(stream, batch) %}
    {% do tidemark._execute(tidemark._sql(
        'update_from',
        batch.judged,
        batch.reversals,
        "_tidemark_verdict = 'corrected', _tidemark_valid_from = source._tidemark_began",
        'target._tidemark_effect is not null and ' ~ tidemark._match(stream.key, 'target', 'source')
    )) %}
    {{ return(dict(
        batch, counts=dict(batch.counts, rows_corrected=batch.counts.rows_corrected + batch.counts.reversals)
    )) }}
{% endmacro %}


{# What the features found waits with the rest. So do rows for quarantine, lest an accept store them twice. #}
{% macro _without_reversals(stream, batch) %}
    {% set rest %}
        select * from {{ batch.judged }} as judged
        where
            _tidemark_verdict not in ('invalid', 'conflict')
            and not {{ tidemark._is_among(stream.key, batch.reversals, 'judged') }}
    {% endset %}
    {{ return(tidemark._with_verdicts(stream, dict(batch, fields={}, is_news=false), rest, 'rest')) }}
{% endmacro %}
