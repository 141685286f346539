{#
    A follower is a snapshot or derived model that works through a stream's journal. Its progress, the last batch of
    each stream that it has covered, lies beside it and commits with its data.
#}

{% macro _progress_table(follower) %}
    {% set name = follower.identifier %}
    {% set room = tidemark._engine().longest_name - '___progress' | length %}
    {{ return(tidemark._beside(
        follower.incorporate(path={'identifier': tidemark._shortened(name, room)}), '__progress', prefix='_'
    )) }}
{% endmacro %}


{#
    The `batch` covered, and `is_current`: false if it was a batch of a ledger that has since been reset.
    None if unknown.
#}
{% macro _progress(follower, stream) %}
    {% set table = tidemark._progress_table(follower) %}
    {% if not tidemark._columns_of(table) or not tidemark._columns_of(follower) %}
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
    What a follower's pre-hook hands to its post-hook: for each stream's id, the stream and the batch it is taken `to`.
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


{# The post-hook. It forgets any other input, and one whose `to` is none, so that the next run covers everything. #}
{% macro _record_progress() %}
    {% do tidemark._copy_follower(this, defer_relation) if execute and flags.WHICH == 'clone' %}
    {% if not execute or not tidemark._following() %}
        {{ return('') }}
    {% endif %}
    {% set table = tidemark._progress_table(this) %}
    {% set types = {'stream': 'text', 'batch': 'integer', 'recorded_at': 'timestamp'} %}
    {% set followed = tidemark._following().items() | rejectattr('1.to', 'none') | list %}
    {% call tidemark._together() %}
        {% do tidemark._execute('delete from ' ~ table) if tidemark._columns_of(table)
            else tidemark._create_table(table, types) %}
        {% for id, following in followed %}
            {% do tidemark._execute('insert into ' ~ table ~ ' select ' ~ tidemark._literal(id) ~ ', ' ~ following.to
                ~ ', max(recorded_at) from ' ~ following.stream.ledger ~ ' where batch = ' ~ following.to) %}
        {% endfor %}
    {% endcall %}
    {% do tidemark._grant_reading(table, followed | map('last') | map(attribute='stream.node.config.grants') | list) %}
    {% do tidemark._drop_work_tables(this, sweep=true) %}
    {% do tidemark._following().clear() %}
{% endmacro %}


{#
    `dbt clone` has just made `follower` a view on `original`, to which no run could add. Its progress is copied first:
    where that is older than the rows, a run only covers some batches again.
#}
{% macro _copy_follower(follower, original) %}
    {% set progress, copy = tidemark._progress_table(follower), tidemark._beside(follower, '__dbt_tmp') %}
    {% do tidemark._lock(original, shared=true) %}
    {% do tidemark._copy_table(progress, tidemark._progress_table(original))
        if tidemark._columns_of(tidemark._progress_table(original))
        else tidemark._execute('drop table if exists ' ~ progress) %}
    {% do tidemark._copy_table(copy, original) %}
    {% do tidemark._swap_in(follower.incorporate(type='view'), copy) %}
{% endmacro %}


{# Whether the follower's last run had just these inputs. Its progress counts for no others. #}
{% macro _last_followed(follower, streams) %}
    {% set table = tidemark._progress_table(follower) %}
    {{ return(
        tidemark._columns_of(table)
        and tidemark._rows('select stream from ' ~ table) | map(attribute='stream') | sort
            == streams | map(attribute='node.unique_id') | unique | sort
    ) }}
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
