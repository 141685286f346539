{# What `tidemark show` reports: one batch (by default the held one, else the newest), and the quarantine. #}
{% macro _batch_report(name, batch=none) %}
    {% set stream = tidemark._open_stream(name) %}
    {% set state = tidemark._state(stream) %}
    {% set number = batch if batch is not none else state.held_batch or state.batch %}
    {% set report = {
        'name': stream.name,
        'state': state.status,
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
    {% set before = 'select * from ' ~ stream.table ~ ' as stored '
        ~ 'where exists (select 1 from (' ~ after ~ ') as changed where '
        ~ tidemark._match(stream.key, 'changed', 'stored') ~ ')' %}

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
    {% set shown = stream.columns | reject('in', stream.key) | list %}
    {% set live = 'select * from (%s) as state where not _tidemark_deleted' %}
    {% set query %}
        select
            {%- for column in stream.key %}
            coalesce(later.{{ column.sql }}, earlier.{{ column.sql }}) as {{ column.sql }},
            {%- endfor %}
            {{ tidemark._as_texts(shown, 'before', 'earlier') ~ ', ' ~ tidemark._as_texts(shown, 'after', 'later') ~ ','
                if shown }}
            case
                when earlier._tidemark_deleted is null then 'insert'
                when later._tidemark_deleted is null then 'delete'
                else 'update'
            end as _tidemark_change
        from ({{ live | format(before) }}) as earlier
        full outer join ({{ live | format(after) }}) as later on {{ tidemark._match(stream.key, 'earlier', 'later') }}
        where not {{ tidemark._same(stream.content + stream.version, 'earlier', 'later') }}
    {% endset %}
    {% set pairs = tidemark._work_table(stream.relation, 'pairs', query) %}

    {% set tally %}
        select
            {%- for column in shown if column in stream.payload %}
            {%- set index = shown.index(column) + 1 %}
            count(case
                when
                    _tidemark_change = 'update'
                    and _tidemark_before_{{ index }} is distinct from _tidemark_after_{{ index }}
                    then 1
            end) as _tidemark_differs_{{ loop.index }},
            {%- endfor %}
            {%- for change in ['insert', 'update', 'delete'] %}
            count(case when _tidemark_change = '{{ change }}' then 1 end) as {{ change }}s{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ pairs }}
    {% endset %}
    {% set counts = tidemark._row(tally) %}

    {% set samples = [] %}
    {% for change in ['insert', 'update', 'delete'] if counts[change ~ 's'] %}
        {% set sample %}
            select
                {%- for column in shown %}
                _tidemark_before_{{ loop.index }}, _tidemark_after_{{ loop.index }},
                {%- endfor %}
                {{ tidemark._as_texts(stream.key, 'key') }}
            from {{ pairs }}
            where _tidemark_change = '{{ change }}'
            order by {{ tidemark._list(stream.key) }}
            limit {{ tidemark._sample_size() }}
        {% endset %}
        {% for row in tidemark._rows(sample) %}
            {% do samples.append({
                'change': change,
                'key': tidemark._values_of(row, stream.key, 'key'),
                'before': tidemark._values_of(row, shown, 'before') if change != 'insert' else none,
                'after': tidemark._values_of(row, shown, 'after') if change != 'delete' else none,
            }) %}
        {% endfor %}
    {% endfor %}
    {{ return({
        'inserts': counts.inserts,
        'updates': counts.updates,
        'deletes': counts.deletes,
        'columns': dict(tidemark._values_of(counts, stream.payload, 'differs').items() | selectattr(1)),
        'samples': samples,
    }) }}
{% endmacro %}
