{# How an erasure passes to derived streams. #}

{# Those that read `origin`, by whatever way, or have history from a time when they did. #}
{% macro _derived_below(origin) %}
    {% set below, streams = tidemark._walk(origin.node, tidemark._children), tidemark._stream_nodes() %}
    {% set ids, names = below | map(attribute='unique_id') | list, tidemark._past_of(origin).names %}
    {% set spellings = [] %}
    {% for node in streams if node.unique_id in ids + [origin.node.unique_id] %}
        {% do names.append(tidemark._name_among(node, streams)) %}
        {% do spellings.append(modules.re.escape(node.schema) ~ '\\W?[.]\\W?' ~ modules.re.escape(node.alias)) %}
    {% endfor %}
    {% for node in streams if node.unique_id not in ids and tidemark._is_derived(node) %}
        {% set past = tidemark._past_of(tidemark._stream(node, tidemark._relation_of(node))) %}
        {% if past.is_emptied or past.above | select('in', names) | list or modules.re.search(
            '(?i)\\b(?:' ~ spellings | join('|') ~ ')(?:__journal|__tombstones)?\\b', node.raw_code
        ) %}
            {% do ids.extend(([node] + tidemark._walk(node, tidemark._children)) | map(attribute='unique_id')) %}
        {% endif %}
    {% endfor %}
    {{ return(tidemark._derived_in_order(ids)) }}
{% endmacro %}


{# The derived streams among `ids`, each after all of its inputs. #}
{% macro _derived_in_order(ids) %}
    {% set ordered, all = [], {'unique_id': '', 'name': 'erase', 'depends_on': {'nodes': ids}} %}
    {% for node in tidemark._walk(all, tidemark._dependencies, farthest_first=true)
        if node.unique_id in ids and tidemark._is_derived(node) %}
        {% do ordered.append(node) %}
    {% endfor %}
    {{ return(ordered) }}
{% endmacro %}


{#
    A derived stream with the query that it last ran, or none if it has not run. One that has rows and cannot be worked
    out again stops the `erasures`: afterwards, nothing would say which of its rows were that person's.
#}
{% macro _open_derived(erasures, node) %}
    {% set stream = tidemark._open_stream(node.unique_id, lock='exclusive', optional=true) %}
    {% set saved = tidemark._saved_query(stream) if stream.is_built else none %}
    {% set is_outdated = tidemark._reads_what_is_gone(saved.query) or tidemark._code_marker(node) not in saved.query
        or tidemark._markers('code', saved.query) | selectattr('reads_origin') | list
        if saved else stream.is_lost or tidemark._put_aside_as(stream.journal) %}
    {% do tidemark._give_up(erasures, 'the derived stream ' ~ stream.name ~ ' has not run since it or an input was '
        ~ 'changed, renamed, cloned or reset. Run `dbt run --select +' ~ tidemark._selector(node) ~ '` first.'
    ) if is_outdated %}
    {{ return(tidemark._with_saved_query(stream) if saved else none) }}
{% endmacro %}


{# `follow` spells out its input's table and columns. #}
{% macro _reads_what_is_gone(sql) %}
    {% for call in tidemark._markers('follow', sql) %}
        {% set columns = tidemark._columns_of(tidemark._relation_of(call)) | map(attribute='sql') | list %}
        {% set lists = modules.re.findall('[(]select ([^()]*) from ' ~ modules.re.escape(call.relation) ~ ' ', sql) %}
        {% set pattern = [] %}
        {% for text in columns + ['*', ', '] %}
            {% do pattern.append(modules.re.escape(text)) %}
        {% endfor %}
        {% if not columns or modules.re.sub(pattern | join('|'), '', lists | join) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#
    The erasure in a derived stream, after the `upstream` ones; or none if it has no rows. Its `keepers` are the models
    above it that have the erased rows until a person sees to them, so a repeat may drop its history again.
#}
{% macro _derived_erasure(stream, upstream, number, drop_history) %}
    {% set site, origin = tidemark._site(stream, number), upstream[0] %}
    {% if not site.past.since %}
        {{ return(none) }}
    {% endif %}
    {% set parents, keepers = tidemark._parents(stream.node) | map(attribute='unique_id') | list, [] %}
    {% set above = tidemark._walk(stream.node, tidemark._dependencies) | map(attribute='unique_id') | list %}
    {% for node in tidemark._stored_below(origin.stream.node, []) if node.unique_id in above
        and not (tidemark._is_derived(node) or (node.resource_type == 'snapshot' and tidemark._is_follower(node))) %}
        {% do keepers.append(tidemark._reader_name(node)) %}
    {% endfor %}

    {% set inputs = upstream | selectattr('stream.node.unique_id', 'in', parents) | list %}
    {% set emptied = inputs | selectattr('cause') | map(attribute='stream.name') | list %}
    {% set missed = origin.past.requests | select('gt', site.past.since) | reject('in', site.past.erasures) | list %}
    {% set reach = {'cause': 'it missed the erasure of ' ~ missed[-1]} if missed
        else {'cause': 'it reads ' ~ emptied[0]} if emptied
        else {'cause': 'it reads ' ~ keepers[0]} if keepers and (origin.count or drop_history)
        else tidemark._reach_of_erasure(site, upstream, inputs) if origin.count
        else {'condition': 'false'} %}

    {# Where each stream commits alone, it would be too late to find this out when it is recomputed. #}
    {% set follows_tables = origin.count and stream.query.follows | selectattr('cursor') | list %}
    {% for input in (tidemark._inputs(stream, lock=none).values() if follows_tables else []) if input.get('table') %}
        {% do tidemark._require_whole_table(
            input.table, tidemark._stored_look(input.table, none) or {}, origin.stream.name ~ ' is erased from'
        ) %}
    {% endfor %}

    {% set keys = tidemark._work_table(stream.relation, 'erased_keys_' ~ number, 'select distinct '
        ~ tidemark._list(stream.key) ~ ' from ' ~ site.versions ~ ' as any_version where '
        ~ tidemark._none_null(stream.key) ~ ' and (' ~ reach.get('condition', 'true') ~ ')') %}
    {% set cause = reach.get('cause') %}
    {{ return(dict(
        tidemark._erasure_at(site, keys, cause=cause, takes_keyless=origin.count and not cause),
        keepers=keepers, has_every_key=reach.get('has_every_key')
    )) }}
{% endmacro %}


{#
    Recomputes a derived stream by the query that it last ran, even if an input is held, so that it lacks no row but the
    erased ones. Where no lock is held, a run may have brought those back since the erasure's `batch`: this says so.
#}
{% macro _derive_again(stream, batch) %}
    {% set state, version = tidemark._state(stream), tidemark._saved_query(stream).transform_version %}
    {% set gates = dict(stream.settings.gates, max_volume_ratio=false) %}
    {% do tidemark._consume(
        dict(stream, settings=dict(stream.settings, transform_version=version, on_hold='go_on', gates=gates)), state
    ) %}
    {{ return([stream.table.schema ~ '.' ~ stream.table.identifier ~ ': it ran during the erasure. Reset it, and drop '
        ~ 'the tables that are set aside'] if batch and state.batch != batch else []) }}
{% endmacro %}
