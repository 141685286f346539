{#
    A follower is a snapshot or derived model that works through a stream's journal. Its progress, the last batch of
    each stream that it has covered, lies beside it and commits with its data.
#}

{% macro _progress_table(follower, suffix='__progress') %}
    {% set name = tidemark._shortened(follower.identifier, tidemark._engine().longest_name - '___progress' | length) %}
    {{ return(tidemark._beside(follower.incorporate(path={'identifier': name}), suffix, prefix='_')) }}
{% endmacro %}


{% macro _tallies_of(follower) %}
    {{ return(tidemark._progress_table(follower, tidemark._declared_tables().tallies.suffix)) }}
{% endmacro %}


{#
    The `batch` covered, and `is_current`: false if it was a batch of a ledger that has since been reset.
    None if unknown.
#}
{% macro _progress(follower, stream) %}
    {% set table = tidemark._progress_table(follower) %}
    {% if not (tidemark._columns_of(table) and tidemark._columns_of(follower))
        or tidemark._is_replaced(follower, table) %}
        {{ return(none) }}
    {% endif %}
    {% set query %}
        select progress.batch, progress.batch = 0 or ledger.batch is not null as is_current
        from {{ table }} as progress
        left join {{ stream.ledger }} as ledger
            on progress.batch = ledger.batch and progress.recorded_at = ledger.recorded_at
        where progress.stream = {{ tidemark._literal(stream.node.unique_id) }}
    {% endset %}
    {{ return(tidemark._row(query)) }}
{% endmacro %}


{#
    What a follower's last post-hook records. For each input's id: the `stream`, unless it is a plain table, the batch
    that it is taken `to`, and for a derived model its `logic`.
#}
{% macro _following() %}
    {{ return(tidemark._memory().setdefault('_tidemark_following', {})) }}
{% endmacro %}


{# The stream that a follower's marker names. #}
{% macro _followed_stream(marker, lock) %}
    {{ return(tidemark._open_stream(tidemark._relation_of(marker), lock=lock)) }}
{% endmacro %}


{# Whether dbt is going to run this node with its hooks, and not only compile or show it. #}
{% macro _is_being_built() %}
    {{ return(
        execute
        and model.resource_type in ('model', 'snapshot')
        and flags.WHICH in ('run', 'build', 'snapshot', 'retry')
    ) }}
{% endmacro %}


{# The post-hook. It forgets any other input. #}
{% macro _record_progress() %}
    {% do tidemark._copy_follower(this, defer_relation) if execute and flags.WHICH == 'clone' %}
    {% if not execute or not tidemark._following() %}
        {{ return('') }}
    {% endif %}
    {% set table, followed = tidemark._progress_table(this), tidemark._following().values() | list %}
    {% set existing = tidemark._columns_of(table) %}
    {% set types = {'stream': 'text', 'batch': 'integer', 'recorded_at': 'timestamp'} %}
    {% do types.update({'logic': 'text'}) if 'logic' in followed[0] %}
    {% call tidemark._together() %}
        {% if existing | length == types | length and not tidemark._is_replaced(this, table) %}
            {% do tidemark._execute('delete from ' ~ table ~ ' where true') %}
        {% else %}
            {% do tidemark._execute('drop table if exists ' ~ table) if existing %}
            {% do tidemark._create_table(table, types) %}
        {% endif %}
        {% for id, following in tidemark._following().items() %}
            {% set row %}
                select
                    {{ tidemark._literal(id) }}, {{ following.to }},
                    {{ 'max(recorded_at)' if following.stream else 'null' }}
                    {{- ', ' ~ tidemark._literal(following.logic) if 'logic' in types }}
                {{ 'from ' ~ following.stream.ledger ~ ' where batch = ' ~ following.to if following.stream }}
            {% endset %}
            {% do tidemark._execute('insert into ' ~ table ~ ' ' ~ row | trim) %}
        {% endfor %}
    {% endcall %}
    {% do tidemark._grant_reading(
        table, followed | selectattr('stream') | map(attribute='stream.node.config.grants') | list
            or [config.get('grants')]
    ) %}
    {% do tidemark._drop_work_tables(this, sweep=true) %}
    {% do tidemark._following().clear() %}
{% endmacro %}


{#
    `dbt clone` has just made `follower` a view on `original`, to which no run could add. Its progress is copied first:
    where that is older than the rows, a run only covers some batches again.
#}
{% macro _copy_follower(follower, original) %}
    {% set copy = tidemark._beside(follower, '__dbt_tmp') %}
    {% do tidemark._lock(original, shared=true) %}
    {% for table_of in [tidemark._progress_table, tidemark._tallies_of] %}
        {% do tidemark._copy_table(table_of(follower), table_of(original)) if tidemark._columns_of(table_of(original))
            else tidemark._execute('drop table if exists ' ~ table_of(follower)) %}
    {% endfor %}
    {% do tidemark._copy_table(copy, original) %}
    {% do tidemark._swap_in(tidemark._as_cloned(follower), copy) %}
{% endmacro %}


{% macro _forget_progress(follower) %}
    {% set table = tidemark._progress_table(follower) %}
    {% do tidemark._execute('delete from ' ~ table ~ ' where true') if tidemark._columns_of(table) %}
{% endmacro %}


{# The snapshots and derived models that follow a stream, and how many of its changing batches each has yet to cover. #}
{% macro _followers(stream) %}
    {% set followers = [] %}
    {% for node in tidemark._readers(stream.node) if tidemark._is_follower(node) or tidemark._is_derived(node) %}
        {% set progress = tidemark._progress(tidemark._relation_of(node), stream) if tidemark._is_follower(node)
            else tidemark._progress_of_derived(node, stream) %}
        {% set batch = progress.batch if progress and progress.is_current else none %}
        {% set behind = tidemark._value('select count(*) from ' ~ stream.ledger ~ ' where batch > ' ~ (batch or 0)
            ~ ' and (' ~ tidemark._entries_written() ~ ' > 0'
            ~ ('' if node.resource_type == 'snapshot' else ' or ' ~ tidemark._outcome_that('changes_rows')) ~ ')') %}
        {% do followers.append({
            'name': tidemark._reader_name(node), 'kind': node.config.materialized,
            'batch': batch, 'batches_behind': behind,
        }) %}
    {% endfor %}
    {{ return(followers) }}
{% endmacro %}


{% macro _is_derived(node) %}
    {{ return(
        node.config.materialized == 'incremental_versioned'
        and tidemark._mode_rules(tidemark._settings(node)[0].mode).follows
    ) }}
{% endmacro %}


{# As _progress, for a derived stream, whose checkpoint tells it. #}
{% macro _progress_of_derived(node, stream) %}
    {% set derived = tidemark._through('locate', tidemark._stream(node, tidemark._relation_of(node))) %}
    {% set checkpoint = tidemark._state(derived).checkpoint if tidemark._columns_of(derived.ledger) else none %}
    {% set batch = tidemark._covered_batch(stream, tidemark._position_in(checkpoint, stream)) %}
    {{ return({'batch': batch, 'is_current': true}) }}
{% endmacro %}
