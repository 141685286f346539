{#
    A rehearsal tells what a run would do by doing it: to copies, in a sandbox that is thrown away. It has:
      sandbox       a `database` and a `schema`
      graph         dbt's, with no stream or follower where it is stored, so that nothing can write there
      steps         by id, parents first: the streams, and the nodes that they read
    A step has its `node` and `selector`, where that is `stored`, the `relation` that its readers get, the ids of its
    `parents`, the name of a node above that it `lacks`, and `how` it is rehearsed:
      run           a stream is copied, and run
      view, table, ephemeral, seed      made from its file as that is now
      stored        read as it is
      missing       neither built, nor one that can be made here
#}

{# `selected` are ids, or none for all. Seeds can be loaded only by a caller that gives each step its node's context. #}
{% macro _rehearsal(selected=none, loads_seeds=false) %}
    {% set steps = {} %}
    {% for node in tidemark._stream_nodes() | sort(attribute='unique_id')
        if selected is none or node.unique_id in selected %}
        {% do tidemark._add_steps(steps, node, selected, loads_seeds) %}
    {% endfor %}

    {% set sandbox, nodes, taken = tidemark._open_sandbox(), dict(graph.nodes), [] %}
    {% for id, node in graph.nodes.items()
        if node.config.materialized == 'incremental_versioned' or tidemark._is_follower(node) %}
        {% do nodes.update({id: dict(node, database=sandbox.database, schema=sandbox.schema ~ '_none')}) %}
    {% endfor %}
    {% for id, step in steps.items() if step.how not in ('stored', 'missing') %}
        {% set alias = step.node.alias if step.node.alias | lower not in taken else 'namesake_' ~ loop.index %}
        {% do taken.append(alias | lower) %}
        {% do nodes.update({id: dict(step.node, alias=alias, **sandbox)}) %}
        {% do step.update({
            'relation': api.Relation.create(identifier='__dbt__cte__' ~ alias, type='cte').quote(identifier=false)
                if step.how == 'ephemeral' else tidemark._relation_of(nodes[id]),
        }) %}
    {% endfor %}
    {% do adapter.commit() %}
    {{ return({'sandbox': sandbox, 'graph': dict(graph, nodes=nodes), 'steps': steps}) }}
{% endmacro %}


{% macro _add_steps(steps, node, selected, loads_seeds) %}
    {% if node.unique_id in steps %}
        {{ return(none) }}
    {% endif %}
    {% set stored = tidemark._relation_of(tidemark._place_in_production(node)) %}
    {% set is_built = node.config.materialized != 'ephemeral' and tidemark._columns_of(stored) %}
    {% set how = tidemark._how_to_rehearse(
        node, is_built, selected is none or node.unique_id in selected, loads_seeds
    ) %}

    {% set parents = [] if how in ('stored', 'missing')
        else node.depends_on.get('nodes', []) | select('in', graph.nodes) | list %}
    {% set lacks = [node.name] if how == 'missing' else [] %}
    {% for id in parents %}
        {% do tidemark._add_steps(steps, graph.nodes[id], selected, loads_seeds) %}
        {% do lacks.append(steps[id].lacks) %}
    {% endfor %}
    {% do steps.update({node.unique_id: {
        'node': node, 'stored': stored, 'relation': stored, 'parents': parents, 'how': how,
        'lacks': tidemark._first(lacks | select), 'selector': tidemark._selector(node),
    }}) %}
{% endmacro %}


{# Under --defer, a stream that has been given another alias will not find the table of its old one. #}
{% macro _place_in_production(node) %}
    {% set place = node.get('defer_relation') or node %}
    {{ return(dict(place, alias=node.alias) if 'alias' in tidemark._moved_by(node) else place) }}
{% endmacro %}


{# The settings that say where a stream lies, and that differ from those of the project which it is deferred to. #}
{% macro _moved_by(node) %}
    {% set earlier, names = (node.get('defer_relation') or node).config, [] %}
    {% for name in ['database', 'schema', 'alias']
        if earlier and node.config.materialized == 'incremental_versioned' and earlier[name] != node.config[name] %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# A view costs nothing to make, so it is always taken as it is written now. #}
{% macro _how_to_rehearse(node, is_built, is_selected, loads_seeds) %}
    {% set kind, is_due = node.config.materialized, is_selected or not is_built %}
    {% if kind == 'incremental_versioned' and is_due %}
        {{ return('run') }}
    {% elif kind == 'seed' and is_due and loads_seeds %}
        {{ return('seed') }}
    {% elif node.resource_type == 'model' and node.language == 'sql' %}
        {% if kind in ('view', 'ephemeral') %}
            {{ return(kind) }}
        {% elif not is_built or (is_selected and kind in ('table', 'materialized_view')) %}
            {{ return('table') }}
        {% endif %}
    {% endif %}
    {{ return('stored' if is_built else 'missing') }}
{% endmacro %}


{# Every stream is copied before any is run, since a run may reach into the streams that follow it. #}
{% macro _copy_for_rehearsal(rehearsal, id) %}
    {% set step = rehearsal.steps[id] %}
    {% if step.how == 'run' and not step.lacks %}
        {% set original = tidemark._through_clone(tidemark._stream(step.node, step.stored)) %}
        {% set former = tidemark._former_stream(original) %}
        {% set copy = step.relation.incorporate(path={'identifier': former.table.identifier}) if former
            else step.relation %}
        {% do tidemark._copy_stream(tidemark._stream(step.node, copy), former or original) %}
        {% do tidemark._copy_blocking_views(step.node, copy, former.table if former else step.stored) %}
        {% do adapter.commit() %}
    {% endif %}
{% endmacro %}


{# Where a view keeps a column from being dropped or retyped, the copy gets one that reads the same columns. #}
{% macro _copy_blocking_views(node, copy, original) %}
    {% set pointer = tidemark._version_pointer(node, original) %}
    {% for suffix in (['', '__journal', '__quarantine'] if tidemark._engine().blocking_views else []) %}
        {% set table, query = tidemark._beside(copy, suffix),
            tidemark._sql('blocking_views', tidemark._beside(original, suffix)) %}
        {% for view in tidemark._rows(query, 'Find the views on it.')
            if not pointer or view.view_name != pointer.schema ~ '.' ~ pointer.identifier %}
            {% set name = tidemark._shortened(
                view.view_name ~ ' over ' ~ table.identifier, tidemark._engine().longest_name
            ) %}
            {% do tidemark._execute('create view ' ~ tidemark._quote(copy.schema) ~ '.' ~ tidemark._quote(name)
                ~ ' as select ' ~ view['columns'] ~ ' from ' ~ table, 'Stand in for one.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#
    Carries out one step. For a stream, returns the `message` of its result line and the `warnings` of its run.
    What dbt would give the node is put in the place of this macro's own context, and taken out again.
#}
{% macro _rehearse(rehearsal, id, full_refresh=false) %}
    {% set step, node, outer = rehearsal.steps[id], rehearsal.graph.nodes[id], dict(tidemark._memory()) %}
    {% if step.lacks or step.how == 'stored' %}
        {{ return(none) }}
    {% endif %}

    {% set is_own_context = model.unique_id == id %}
    {% do tidemark._memory().update(
        {} if is_own_context else context.get(node.package_name) or {},
        this=step.relation, model=node, graph=rehearsal.graph, ref=tidemark._rehearsed_ref,
        _tidemark_steps=rehearsal.steps, _tidemark_original=step.stored
    ) %}
    {% set sql = tidemark._rehearsed_sql(rehearsal, node, is_own_context) if step.how != 'seed' else none %}
    {% set ran = tidemark._rehearse_run(node, sql, full_refresh) if step.how == 'run' else none %}
    {% if step.how == 'ephemeral' %}
        {% do step.update({'sql': sql}) %}
    {% elif step.how == 'seed' %}
        {% set rows = load_agate_table() %}
        {% do create_csv_table(node, rows) %}
        {% do load_csv_rows(node, rows) if rows.rows %}
        {% do adapter.commit() %}
    {% elif step.how != 'run' %}
        {% do tidemark._execute(tidemark._session_header(node)) %}
        {% do tidemark._execute('create ' ~ step.how ~ ' ' ~ step.relation ~ ' as (\n' ~ sql ~ '\n)') %}
        {% do adapter.commit() %}
    {% endif %}

    {% for name in tidemark._memory() | reject('in', outer) | list %}
        {% do tidemark._memory().pop(name) %}
    {% endfor %}
    {% do tidemark._memory().update(outer) %}
    {{ return(ran) }}
{% endmacro %}


{# The node's query, with the ephemeral models that it reads. An operation's `config` is no model's. #}
{% macro _rehearsed_sql(rehearsal, node, is_own_context) %}
    {% set code = node.raw_code %}
    {% set sql = render(code if is_own_context else modules.re.sub(
        '(?<![\\w.])config[.]get[(]', 'model.config.get(', code | replace('config.meta_get(', 'model.config.meta.get(')
    )) %}
    {% set inlined, ctes = tidemark._inlined(node)[1:] | map(attribute='unique_id') | list, [] %}
    {% for id, step in rehearsal.steps.items() if id in inlined and node.config.materialized != 'ephemeral' %}
        {% do ctes.append(step.relation ~ ' as (\n' ~ step.sql ~ '\n)') %}
    {% endfor %}
    {{ return('with ' ~ ctes | join(',\n') ~ '\nselect * from (\n' ~ sql ~ '\n) as rehearsed' if ctes else sql) }}
{% endmacro %}


{# Stands for ref(). #}
{% macro _rehearsed_ref() %}
    {% set steps, version = tidemark._memory()['_tidemark_steps'], kwargs.get('version', kwargs.get('v')) %}
    {% set name, parents = varargs | join('.') ~ ('' if version is none else '.v' ~ version), [] %}
    {% for id in steps[model.unique_id].parents %}
        {% do parents.append(steps[id].node) %}
    {% endfor %}
    {% for parent in tidemark._nodes_called(name, parents) %}
        {{ return(steps[parent.unique_id].relation) }}
    {% endfor %}
    {% do tidemark._fail('model ' ~ model.name, "dbt did not see its ref('" ~ name ~ "') while parsing. "
        ~ 'Name it in a `-- depends_on:` comment.') %}
{% endmacro %}


{# Calls the node's materialization, as dbt would, but without what reaches beyond the stream's own tables. #}
{% macro _rehearse_run(node, sql, full_refresh) %}
    {% set warnings, ignored = [], tidemark._ignored %}
    {% do tidemark._memory().update(
        sql=sql,
        model=tidemark._without_foreign_keys(node),
        config=dict(
            node.config, full_refresh=full_refresh or node.config.full_refresh == true,
            sql_header=tidemark._session_header(node)
        ),
        exceptions=dict(exceptions, warn=warnings.append),
        pre_hooks=[], post_hooks=[],
        apply_grants=ignored, persist_docs=ignored, create_indexes=ignored, write=ignored, log=ignored
    ) %}
    {% do tidemark['materialization_' ~ node.config.materialized ~ '_default']() %}
    {{ return({'message': load_result('main').response | string, 'warnings': warnings}) }}
{% endmacro %}


{% macro _ignored() %}
    {% do [varargs, kwargs] %}
{% endmacro %}


{# A sandbox's table can refer to no other. #}
{% macro _without_foreign_keys(node) %}
    {% set columns = {} %}
    {% for name, column in node.columns.items() %}
        {% do columns.update({
            name: dict(column, constraints=column.constraints | rejectattr('type', 'equalto', 'foreign_key') | list),
        }) %}
    {% endfor %}
    {{ return(dict(
        node, columns=columns, constraints=node.constraints | rejectattr('type', 'equalto', 'foreign_key') | list
    )) }}
{% endmacro %}


{# The model's sql_header, unless a statement of it could outlast the connection. #}
{% macro _session_header(node) %}
    {% for statement in (node.config.sql_header or '').split(';') if statement | trim
        and not modules.re.search('(?i)^\\s*(set|create\\s+(or\\s+replace\\s+)?temp(orary)?)\\s', statement) %}
        {{ return(none) }}
    {% endfor %}
    {{ return(node.config.sql_header) }}
{% endmacro %}
