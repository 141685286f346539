{# The snapshot's pre-hook. Under its lock, works out the beliefs that its query then hands to dbt. #}
{% macro _prepare_beliefs() %}
    {% if not execute or flags.WHICH == 'clone' %}
        {% do tidemark._refuse_production_snapshot()
            if execute and defer_relation and tidemark._is_same_relation(this, defer_relation) %}
        {{ return('') }}
    {% endif %}
    {% do tidemark._require_plain_snapshot() %}
    {% set is_locked = tidemark._lock(this) %}
    {# dbt's staging table, if a crash has left it, would block every later run. #}
    {% do tidemark._execute('drop table if exists ' ~ make_temp_relation(this)) if not is_locked %}

    {# The journal only grows, so a fixed upper batch needs no lock on the stream. #}
    {% set stream = tidemark._followed_stream(tidemark._markers('history', model.compiled_code)[0], lock=none) %}
    {% do tidemark._refuse_production_snapshot()
        if tidemark._at('is_borrowed_snapshot', stream, graph.nodes[model.unique_id]) %}
    {% set existing = tidemark._columns_of(this) %}
    {% set covered = tidemark._covered(stream, existing, is_locked) %}
    {% set after = covered.batch %}
    {% set state = tidemark._state(stream) %}
    {% set to = after if tidemark._reads_a_sample() else state.batch or 0 %}

    {% set following = {'stream': stream, 'to': to, 'covered': covered, 'open_beliefs': none, 'is_new': not existing} %}
    {% if existing %}
        {% do tidemark._before_change(this) %}
        {% do tidemark._align_history(this, existing, stream.columns)
            if stream.columns | reject('in', existing) | list %}
        {% do following.update({
            'open_beliefs': tidemark._work_table(this, 'open_beliefs', tidemark._open_beliefs(stream, after, to)),
        }) %}
    {% endif %}
    {% set last_belief = tidemark._value('select coalesce(max(_tidemark_belief), 0) from ' ~ this) if existing else 0 %}

    {# dbt inserts the new ones only where that commits together with ending the old. #}
    {% set beliefs %}
        select beliefs.*, {{ '_tidemark_continues is null' if is_locked else 'false' }} as _tidemark_is_for_dbt
        from ({{ tidemark._beliefs(stream, state, after, to, following.open_beliefs, last_belief) }}) as beliefs
    {% endset %}
    {% do following.update({'beliefs': tidemark._work_table(this, 'beliefs', beliefs)}) %}
    {% do tidemark._following().update({stream.node.unique_id: following}) %}
{% endmacro %}


{% macro _require_plain_snapshot() %}
    {% set renamed = (model.config.get('snapshot_meta_column_names') or {}).values() | select | list %}
    {% for name, is_set in {
        'snapshot_meta_column_names': renamed,
        'dbt_valid_to_current': config.get('dbt_valid_to_current'),
        'hard_deletes': config.get('hard_deletes') not in (none, 'ignore'),
        'invalidate_hard_deletes': config.get('invalidate_hard_deletes'),
    }.items() if is_set %}
        {% do tidemark._fail('snapshot ' ~ model.name, name ~ ' is set, but a bitemporal snapshot '
            ~ 'keeps its own intervals and deletes. Leave it unset for this snapshot.') %}
    {% endfor %}
{% endmacro %}


{# The `batch` that the snapshot has covered, and the newest time in it, `known_at`, if that was what told. #}
{% macro _covered(stream, existing, is_locked) %}
    {% set subject = 'snapshot ' ~ model.name %}
    {% if not existing %}
        {{ return({'batch': 0, 'known_at': none}) }}
    {% elif not load_cached_relation(this) %}
        {% do tidemark._fail(
            subject, 'another run created it while this one was starting. Nothing was changed: run again.'
        ) %}
    {% elif not tidemark._find_column(existing, '_tidemark_belief') %}
        {% do tidemark._fail(subject, this ~ ' was not made by tidemark.bitemporal. '
            ~ 'Give this snapshot another name, or rename that table.') %}
    {% endif %}

    {# Its own times tell too: for a copy, as from `dbt clone`, or where progress cannot commit with the rows. #}
    {% set from_times %}
        select
            coalesce(max(ledger.batch), 0) as batch,
            max(newest.known_at) is null or max(ledger.batch) is not null as is_current,
            {{ tidemark._time_text('max(newest.known_at)') }} as known_at
        from ({{ tidemark._newest_belief_time() }}) as newest
        left join {{ stream.ledger }} as ledger on newest.known_at = ledger.recorded_at
    {% endset %}
    {% set recorded = tidemark._progress(this, stream) if is_locked else none %}
    {% set progress = recorded or tidemark._row(from_times) %}
    {% if not progress.is_current %}
        {% do tidemark._fail(subject, 'it holds the history of an earlier ledger of ' ~ stream.name
            ~ ', whose batch numbers have started over. Rename or drop ' ~ this ~ ', and it is built anew.') %}
    {% endif %}
    {{ return(progress) }}
{% endmacro %}


{% macro _newest_belief_time() %}
    {{ return('select max(coalesce(dbt_valid_to, dbt_valid_from)) as known_at from ' ~ this) }}
{% endmacro %}


{# The open beliefs about the touched keys, and when each ends unless it is found to continue. #}
{% macro _open_beliefs(stream, after, to) -%}
    select
        {{ tidemark._list(stream.identity + stream.inherited, 'belief') }},
        belief._tidemark_batch,
        belief._tidemark_valid_from,
        belief._tidemark_valid_to,
        belief._tidemark_belief,
        ledger.recorded_at as _tidemark_touched_at
    from {{ this }} as belief
    inner join (
        select {{ tidemark._list(stream.key) }}, min(_tidemark_batch) as _tidemark_moment
        from {{ stream.journal }}
        where _tidemark_batch > {{ after }} and _tidemark_batch <= {{ to }}
        group by {{ tidemark._list(stream.key) }}
    ) as touched on {{ tidemark._match(stream.key, 'touched', 'belief') }}
    inner join {{ stream.ledger }} as ledger on touched._tidemark_moment = ledger.batch
    where belief.dbt_valid_to is null
{%- endmacro %}


{# The post-hook. dbt has inserted every new belief as open; this ends those, old or new, that a batch superseded. #}
{% macro _close_beliefs() %}
    {% for following in tidemark._following().values() if execute %}
        {% if following.is_new %}
            {% do tidemark._index(this, '_tidemark_belief', unique=true) %}
            {% do tidemark._index(this, tidemark._list(following.stream.key)) %}
        {% endif %}
        {% set endings %}
            (
                select
                    coalesce(_tidemark_continues, _tidemark_belief) as _tidemark_belief,
                    _tidemark_known_to as dbt_valid_to
                from {{ following.beliefs }}
                where _tidemark_known_to is not null
                {%- if following.open_beliefs %}

                union all

                select _tidemark_belief, _tidemark_touched_at
                from {{ following.open_beliefs }} as open_belief
                where not exists (
                    select 1 from {{ following.beliefs }} as belief
                    where belief._tidemark_continues = open_belief._tidemark_belief
                )
                {%- endif %}
            )
        {% endset %}
        {% set seen = tidemark._literal(following.covered.get('known_at'), tidemark._type('timestamp')) %}
        {% set is_as_seen = '(' ~ tidemark._newest_belief_time() ~ ') is not distinct from ' ~ seen %}
        {% if not tidemark._engine().commit.end_rows(
            this, '_tidemark_belief', tidemark._new_beliefs(following), endings, is_as_seen
        ) %}
            {% do tidemark._drop_work_tables(this) %}
            {% do tidemark._fail('snapshot ' ~ model.name,
                'another run has added to it meanwhile, so this one has written nothing. Run again.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# The `names` and `rows` of the beliefs to add, as dbt would insert them. #}
{% macro _new_beliefs(following) %}
    {% set own = tidemark._stored_names(following.stream, 'table')
        + ['_tidemark_valid_from', '_tidemark_valid_to', '_tidemark_belief', '_tidemark_known_from'] %}
    {% set rows %}
        select
            {{ own | join(', ') }},
            _tidemark_belief as dbt_scd_id,
            _tidemark_known_from as dbt_updated_at,
            _tidemark_known_from as dbt_valid_from
        from {{ following.beliefs }}
        where _tidemark_continues is null
    {% endset %}
    {{ return({'names': own + ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from'], 'rows': rows}) }}
{% endmacro %}


{% macro _refuse_production_snapshot() %}
    {% do tidemark._fail('snapshot ' ~ model.name, 'its target_schema makes ' ~ this ~ " production's table on this "
        ~ 'target too, so nothing was written. Exclude it here, or set `schema` in place of `target_schema`.') %}
{% endmacro %}
