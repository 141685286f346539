{#
    A derived model is an incremental model that calls in_changed_groups. Its pre-hook deletes the groups that have
    changed, so that one which has become empty goes. Then dbt runs its query, which puts the others back.
#}

{# The condition in the model's query, with the marker by which its pre-hook knows what to work out. #}
{% macro _is_in_changed_groups(relation, groups, cursor) %}
    {% if config.get('incremental_strategy') == 'microbatch' %}
        {% set problem = "incremental_strategy='microbatch' would replace a whole period with only the groups that "
            ~ 'in_changed_groups selects. Remove one of the two.' %}
        {# dbt does not print the error of a microbatch. #}
        {% do tidemark._warn('model ' ~ model.name, problem) %}
        {% do tidemark._fail('model ' ~ model.name, problem) %}
    {% elif config.get('materialized') != 'incremental' or not tidemark._is_follower(model) %}
        {% do tidemark._fail('model ' ~ model.name, "in_changed_groups needs materialized='incremental', "
            ~ 'and must not stand inside `if is_incremental()`: it is true by itself on a first build.') %}
    {% elif not tidemark._is_stored(relation) %}
        {% do tidemark._fail('model ' ~ model.name, 'in_changed_groups cannot follow an ephemeral model. '
            ~ 'Give it the stream or table that the ephemeral model reads.') %}
    {% endif %}

    {% do tidemark._begin() %}
    {% set facts = tidemark._facts_of_followed('in_changed_groups', relation, cursor) %}
    {% set table = 'groups_' ~ local_md5(tidemark._json([relation.schema, relation.identifier, groups]))[:8] %}
    {% set marker = tidemark._following_marker('groups', relation, dict(facts, groups=groups, table=table)) %}
    {# In the order in which the pre-hook will read them. #}
    {% set expressions = tidemark._markers('groups', marker)[0].groups.values() | list %}
    {{ return('(' ~ (tidemark._is_changed(table, expressions) if is_incremental() else '1 = 1') ~ marker ~ ')') }}
{% endmacro %}


{# The pre-hook. What it leaves in memory as _tidemark_groups is the post-hook's. #}
{% macro _clear_changed_groups() %}
    {% if not execute or flags.WHICH == 'clone' or '_tidemark_groups' in tidemark._memory() %}
        {{ return('') }}
    {% endif %}
    {% do tidemark._lock(this) %}
    {% set follower = tidemark._derived_model() %}
    {% set held = tidemark._holds_to_wait_for(follower) %}
    {% set run = tidemark._stand_still(follower, held) if held or tidemark._reads_a_sample()
        else tidemark._clear_groups(follower, tidemark._way_of_groups(follower)) %}
    {% do tidemark._memory().update({'_tidemark_groups': run}) %}
{% endmacro %}


{# Returns what the post-hook needs: the `way`, and the `code` and `message` of the result line. #}
{% macro _clear_groups(follower, way) %}
    {% set counts = [] %}
    {% for call in follower.calls if follower.is_incremental %}
        {% set count = tidemark._define_changed(call, 'all' if way.whole else way.changed.get(call.table, 'none')) %}
        {% do counts.append(count) %}
    {% endfor %}
    {% do tidemark._require_unpurged(follower, way, counts) %}

    {% if not follower.is_incremental %}
        {% for call in follower.calls %}
            {% set problems, returned = [], tidemark._query_columns(model.compiled_code) %}
            {% do tidemark._named_columns('in_changed_groups', call.groups | list, returned, problems) %}
            {% do tidemark._fail_on(follower.subject, problems) %}
        {% endfor %}
    {% elif way.whole %}
        {% do tidemark._require_whole_query() %}
        {% do tidemark._require_fitting_table() %}
    {% endif %}

    {# Where the rows do not commit with the progress, a run that dies must not be taken for none. #}
    {% if not tidemark._locks_hold() %}
        {% do tidemark._forget_progress(this) if way.whole %}
        {% for table, look in way.looks.values() if look.changes and not way.whole %}
            {% do tidemark._doubt_groups(table, look.before, look.changed) %}
        {% endfor %}
    {% endif %}
    {% if follower.is_incremental and way.whole %}
        {% do tidemark._execute('delete from ' ~ this ~ ' where true') %}
    {% elif counts | sum %}
        {% do tidemark._index_for_groups(follower) %}
        {% do tidemark._execute(tidemark._sql('prefer_indexes')) %}
        {% for call, count in zip(follower.calls, counts) if count %}
            {% do tidemark._execute(
                'delete from ' ~ this ~ ' where ' ~ tidemark._is_changed(call.table, call.groups | list)
            ) %}
        {% endfor %}
    {% endif %}

    {% set purges = way.looks.values() | map('last') | map(attribute='purges') | sum %}
    {% set narrow = tidemark._way(dict(way.logic, whole=none)) %}
    {% set message = 'RECOMPUTED all groups; whole, since ' ~ way.whole if way.whole
        else 'UP TO DATE' if not counts | sum
        else 'RECOMPUTED ' ~ tidemark._count(counts | sum, 'group') ~ '; ' ~ narrow %}
    {{ return({
        'follower': follower, 'way': way, 'code': 'RECOMPUTED' if way.whole or counts | sum else 'UNCHANGED',
        'message': message ~ ('; kept ' ~ tidemark._count(purges, 'purged group') if purges else ''),
    }) }}
{% endmacro %}


{#
    Leaves the model as it is while an input is `held`, or under --empty and --sample. dbt runs the query all the same,
    and one that is not proved may give rows for no group at all. Then the model's own are `saved`, to be put back.
#}
{% macro _stand_still(follower, held) %}
    {% set message = 'WAITING for the hold on ' ~ held | join(', ') if held else none %}
    {% set run = {'follower': follower, 'code': 'WAITING', 'message': message} %}
    {% if not follower.is_incremental %}
        {% do tidemark._fail(follower.subject, 'a full refresh would have to wait for the hold on ' ~ held | join(', ')
            ~ ", so nothing was written. Resolve that first, or set meta={'tidemark': {'on_hold': 'go_on'}}."
        ) if held and tidemark._columns_of(this) %}
        {% do tidemark._forget_progress(this) %}
        {{ return(dict(run, is_emptied=held)) }}
    {% endif %}
    {% for call in follower.calls %}
        {% do tidemark._define_changed(call, 'none') %}
    {% endfor %}
    {% if tidemark._row('select 1 as found from (\n' ~ model.compiled_code ~ '\n) as model_rows limit 1') %}
        {{ return(dict(run, is_emptied=true, saved=tidemark._work_table(this, 'saved', 'select * from ' ~ this))) }}
    {% endif %}
    {{ return(run) }}
{% endmacro %}


{# The first post-hook. It tells _record_progress what has been covered, and sets the result line. #}
{% macro _conclude_groups() %}
    {% set run = tidemark._memory().pop('_tidemark_groups', none) if execute else none %}
    {% if not run %}
        {{ return('') }}
    {% endif %}
    {% do tidemark._execute('delete from ' ~ this ~ ' where true') if run.get('is_emptied') %}
    {% if run.get('saved') %}
        {% set saved = tidemark._expressions(tidemark._query_columns('select * from ' ~ run.saved)) %}
        {% set names = tidemark._expressions(tidemark._columns_of(this)) | select('in', saved) | list %}
        {% do tidemark._execute(tidemark._insert(this, names, 'select ' ~ names | join(', ') ~ ' from ' ~ run.saved)) %}
    {% endif %}
    {% do tidemark._index_for_groups(run.follower) if run.get('way') and run.way.whole and run.way.is_proved %}
    {% do tidemark._following().update(tidemark._covered_by(run.follower, run.way, run.code == 'RECOMPUTED'))
        if run.get('way') else tidemark._drop_work_tables(this) %}

    {% if run.message %}
        {% set result = load_result('main') if dbt_version < '2' else none %}
        {% do store_raw_result(
            'main', message=run.message, code=run.code, rows_affected=result.response.rows_affected if result else none
        ) %}
        {# dbt 2 shows no result line. #}
        {% do log('tidemark: ' ~ model.name ~ ': ' ~ run.message, info=true) if dbt_version >= '2' %}
    {% endif %}
{% endmacro %}


{# Every row is about to be deleted, and a filter that only later runs have would put just some back. #}
{% macro _require_whole_query() %}
    {% set code = modules.re.sub('(?s)[{][#].*?[#][}]', '', model.raw_code) %}
    {% if modules.re.search('[{][{%][^}]*\\bis_incremental\\s*[(]', code) %}
        {% do tidemark._fail('model ' ~ model.name, 'its query depends on is_incremental(), so it may not give all of '
            ~ 'its groups again. Nothing was changed. Remove that, since in_changed_groups selects the rows.') %}
    {% endif %}
{% endmacro %}


{# dbt would cast the model's rows to the types that its table has, and round them. #}
{% macro _require_fitting_table() %}
    {% if config.get('on_schema_change') == 'sync_all_columns' or config.get('contract').enforced %}
        {{ return(none) }}
    {% endif %}
    {% set returned, storable = tidemark._query_columns(model.compiled_code), tidemark._engine().storable %}
    {% set returned = storable(returned, this) if storable else returned %}
    {% set changes = tidemark._column_changes(tidemark._columns_of(this), returned) %}
    {% for column in changes.widened + changes.retyped if not tidemark._never_rounds(column.was, column) %}
        {% do tidemark._fail('model ' ~ model.name, tidemark._change_of_type(column) ~ ', so its table may not hold '
            ~ 'the new values. Run `dbt run --full-refresh --select ' ~ tidemark._selector(model) ~ '`.') %}
    {% endfor %}
{% endmacro %}
