{# What `tidemark show` reports: one batch (by default the held one, else the newest), and the quarantine. #}
{% macro _batch_report(name, batch=none) %}
    {% set stream = tidemark._open_stream(name) %}
    {% set state = tidemark._state(stream) %}
    {% set number = batch if batch is not none else state.held_batch or state.batch %}
    {% set standing = tidemark._status_row(stream) %}
    {% set report = {
        'name': stream.name,
        'state': standing.state,
        'explanation': standing.explanation,
        'cursor': state.checkpoint,
        'batch': none,
        'changes': none,
        'decisions': [],
        'events': [],
        'previous_transform_version': none,
        'quarantine': tidemark._quarantine_report(stream, batch),
    } %}
    {% if number is none %}
        {{ return(report) }}
    {% endif %}

    {% set row = tidemark._ledger_row(stream, number) %}
    {% set related = 'refers_to = ' ~ number ~ (' or incident = ' ~ row.incident if row.outcome == 'held' else '') %}
    {% set is_event = '(' ~ related ~ ") and outcome <> 'claimed' and batch <> " ~ number %}
    {% for event in tidemark._ledger_rows(stream, is_event) %}
        {% do report.events.append(tidemark._public_fields(event)) %}
    {% endfor %}
    {% do report.update({'batch': tidemark._public_fields(row)}) %}

    {% if number == state.held_batch %}
        {% do report.update(tidemark._hold_report(stream, state)) %}
    {% elif row.rows_applied + row.rows_stale + row.rows_retracted %}
        {% set keys = tidemark._touched(stream, number - 1, number) %}
        {% do report.update({
            'changes': dict(tidemark._changes_report(
                stream,
                tidemark._state_from_journal(stream, keys, number - 1),
                tidemark._state_from_journal(stream, keys, number)
            ), reversals=row.reversals),
            'previous_transform_version': tidemark._value('select transform_version from ' ~ stream.ledger
                ~ ' where batch < ' ~ number ~ ' and rows_applied > 0 order by batch desc limit 1'),
        }) %}
    {% endif %}
    {% do tidemark._drop_work_tables(stream.relation) %}
    {{ return(report) }}
{% endmacro %}


{% macro _hold_report(stream, state) %}
    {% set held = tidemark._judge_held(stream, state) %}
    {% set after = 'select * from ' ~ held.judged ~ ' where _tidemark_effect is not null' %}
    {% set before = 'select * from ' ~ tidemark._states(stream, '(' ~ after ~ ')') ~ ' as stored' %}

    {% set decisions = [] %}
    {% for decision in tidemark._decisions_for(stream, state.hold.reason) %}
        {% for as_change in [false, true] if not as_change or (decision, state.hold.reason) == ('accept', 'restated') %}
            {% do decisions.append({
                'decision': decision,
                'as_change': as_change,
                'effect': tidemark._decision_effect(state.hold, held.counts, decision, as_change),
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        'changes': dict(tidemark._changes_report(stream, before, after), reversals=held.counts.reversals),
        'decisions': decisions,
    }) }}
{% endmacro %}


{# Counts, changed columns and samples between two states of the same keys. #}
{% macro _changes_report(stream, before, after) %}
    {% set sides, report = {}, {} %}
    {% for side, rows in {'before': before, 'after': after}.items() %}
        {% do sides.update({side: tidemark._work_table(
            stream.relation, side, 'select * from (' ~ rows ~ ') as key_state where not _tidemark_deleted'
        )}) %}
    {% endfor %}
    {% set query %}
        select
            {%- for column in stream.key %}
            coalesce(later.{{ column.sql }}, earlier.{{ column.sql }}) as {{ column.sql }},
            {%- endfor %}
            case
                when earlier._tidemark_deleted is null then 'insert'
                when later._tidemark_deleted is null then 'delete'
                else 'update'
            end as _tidemark_change
        from {{ sides.before }} as earlier
        full outer join {{ sides.after }} as later on {{ tidemark._match(stream.key, 'earlier', 'later') }}
        where not {{ tidemark._same(stream.content + stream.version, 'earlier', 'later') }}
    {% endset %}
    {% set changes = tidemark._work_table(stream.relation, 'changes', query) %}

    {% for kind in ['insert', 'update', 'delete'] %}
        {% do report.update({kind ~ 's': tidemark._value(
            'select count(*) from ' ~ changes ~ " where _tidemark_change = '" ~ kind ~ "'"
        )}) %}
    {% endfor %}
    {% set differing = tidemark._differing_counts(stream.payload, stream.key, sides.before, sides.after) %}
    {{ return(dict(report, columns=differing, samples=tidemark._sampled_changes(stream, changes, sides))) }}
{% endmacro %}


{# The first few `changes` of each kind, with the row that each of the `sides` has. One query reads one side. #}
{% macro _sampled_changes(stream, changes, sides) %}
    {% set shown, samples = stream.columns | reject('in', stream.key) | list, {} %}
    {% for side, rows in sides.items() %}
        {% set query %}
            select
                {{ tidemark._as_texts(shown, 'value', 'key_state') ~ ',' if shown }}
                {{ tidemark._as_texts(stream.key, 'key', 'sampled') }},
                sampled._tidemark_change,
                key_state._tidemark_deleted
            from (
                select
                    changed.*,
                    row_number() over (partition by _tidemark_change order by {{ tidemark._list(stream.key) }})
                        as _tidemark_nth
                from {{ changes }} as changed
            ) as sampled
            left join {{ rows }} as key_state on {{ tidemark._match(stream.key, 'sampled', 'key_state') }}
            where sampled._tidemark_nth <= {{ tidemark._sample_size() }}
            order by
                case sampled._tidemark_change when 'insert' then 1 when 'update' then 2 else 3 end,
                sampled._tidemark_nth
        {% endset %}
        {% for row in tidemark._rows(query) %}
            {% set change = {'change': row['_tidemark_change'], 'key': tidemark._values_of(row, stream.key, 'key')} %}
            {% do samples.setdefault(loop.index, change).update({
                side: none if row['_tidemark_deleted'] is none else tidemark._values_of(row, shown, 'value'),
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return(samples.values() | list) }}
{% endmacro %}
