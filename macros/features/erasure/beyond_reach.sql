{# What remains for a person to do after an erasure. #}

{# A `listing` without the tables that are gone, were erased from since, or are among the names of those `cleared`. #}
{% macro _still_listed(listing, cleared=[]) %}
    {% set left, nodes = {}, tidemark._nodes_by_path() if listing else {} %}
    {% for path, entry in listing.items() %}
        {% set node, name = nodes.get(path), entry.relation.schema ~ '.' ~ entry.relation.identifier %}
        {% set is_stream = node and node.config.materialized == 'incremental_versioned' %}
        {% do left.update({path: entry}) if (is_stream and tidemark._is_derived(node)) or (name not in cleared and (
            tidemark._may_have_rows_of(tidemark._past_of(tidemark._stream(node, entry.relation)), entry.since)
            if is_stream else tidemark._columns_of(entry.relation)
        )) %}
    {% endfor %}
    {{ return(left) }}
{% endmacro %}


{% macro _nodes_by_path() %}
    {% set nodes = {} %}
    {% for node in graph.nodes.values() if node.resource_type in ('model', 'snapshot') %}
        {% do nodes.update({tidemark._path_of_node(node): node}) %}
    {% endfor %}
    {{ return(nodes) }}
{% endmacro %}


{# A table that has been cleared before may be named again, so that a request can be repeated. #}
{% macro _require_listed(stream, table, cleared) %}
    {% set query = "select distinct schema_name || '.' || table_name as name from " ~ table %}
    {% set names = tidemark._rows(query) | map(attribute='name') | list if tidemark._columns_of(table) else [] %}
    {% for name in cleared if name not in names %}
        {% do tidemark._fail(stream.subject, 'cleared has ' ~ tojson(name) ~ ', which no erasure has named.'
            ~ tidemark._suggestion(name, names) ~ ' Give SCHEMA.TABLE as erase prints it. Nothing was changed.') %}
    {% endfor %}
{% endmacro %}


{#
    The listing once the `erasures` of `origin` have been made at the time `now`. A derived model recomputes everything
    by itself, so it is listed only for the sake of what is built from it.
#}
{% macro _listing_after(origin, erasures, listing, now) %}
    {% set below = {} %}
    {% for erasure in erasures %}
        {% for node in tidemark._stored_below(erasure.stream.node, []) if not tidemark._is_erased_with_input(node) %}
            {% do below.update(tidemark._listed(node, now))
                if tidemark._stored_below(node, []) or not tidemark._recomputes_itself(origin, node) %}
        {% endfor %}
    {% endfor %}
    {% set after = dict(listing) %}
    {% do after.update(tidemark._still_listed(below)) %}
    {% for node in erasures | selectattr('cause') | map(attribute='stream.node') %}
        {% set sources = tidemark._listed_among(tidemark._keepers(origin, node), after) %}
        {% do after.update(tidemark._listed(node, now)) if sources else after.pop(tidemark._path_of_node(node), none) %}
    {% endfor %}
    {{ return(after) }}
{% endmacro %}


{# Each table of a `listing` with what clears it, but for the derived models, which the command runs. #}
{% macro _listing_in_words(origin, listing) %}
    {% set lines, nodes = [], tidemark._nodes_by_path() if listing else {} %}
    {% for path, entry in listing.items() if not (path in nodes and tidemark._recomputes_itself(origin, nodes[path])) %}
        {% set node, name = nodes.get(path), entry.relation.schema ~ '.' ~ entry.relation.identifier %}
        {% set by = node and tidemark._rebuilt_by(origin, node) %}
        {% set sources = tidemark._listed_among(tidemark._keepers(origin, node), listing) if node else [] %}
        {% set first = 'after ' ~ sources | map(attribute='name') | join(' and ') ~ ', ' if sources else '' %}
        {% do lines.append(name ~ ': ' ~ first ~ (
            'repeat this with --drop-history' if node and tidemark._is_derived(node)
            else 'erase there too' if node and node.config.materialized == 'incremental_versioned'
            else 'run `dbt run' ~ (' --full-refresh' if by == 'refresh' else '') ~ ' --select '
                ~ tidemark._selector(node) ~ '`' if by
            else 'drop it, or delete the rows and repeat this with --cleared ' ~ name
        )) %}
    {% endfor %}
    {{ return(lines | sort) }}
{% endmacro %}


{#
    After `erasures`, made at the time `now`: the models `to_run`, which drop the rows when they next do; the tables in
    which they may be `left`; what else is `not_reached`, in words; and the statements that `purge` old files.
#}
{% macro _beyond_reach(erasures, listing, now, where, is_in_a_note) %}
    {% set origin, stream = erasures[0], erasures[0].stream %}
    {% set to_run, left, beyond, purge = [], tidemark._listing_in_words(stream.node, listing), [], [] %}
    {% for source in tidemark._upstream_sources(stream.node) %}
        {% do beyond.append('the source ' ~ source.schema ~ '.' ~ source.identifier) %}
    {% endfor %}

    {% for erasure in erasures %}
        {% for node in tidemark._readers(erasure.stream.node) if tidemark._recomputes_itself(stream.node, node) %}
            {% do to_run.append(tidemark._selector(node)) %}
        {% endfor %}
        {% do beyond.append('the earlier totals of ' ~ erasure.stream.name ~ ', in which the rows counted with others')
            if erasure.number and origin.count and not erasure.cause %}
        {% do beyond.append(tidemark._sql('unpurged', erasure.stream.table)) %}
        {% for place in erasure.places %}
            {% do purge.append(tidemark._sql('purge', place.relation)) %}
            {% do left.append(
                place.relation.schema ~ '.' ~ place.relation.identifier ~ ': it lacks a column of the key, so drop it'
            ) if not (erasure.cause or tidemark._key_in(erasure.stream, place)) and tidemark._has_rows(place) %}
        {% endfor %}
    {% endfor %}

    {% set keyless = not where and tidemark._value(
        'select count(*) from ' ~ stream.quarantine ~ ' where not ' ~ tidemark._none_null(stream.key)
    ) %}
    {% do beyond.append(tidemark._count(keyless, 'quarantined row') ~ ' without a key, which only --where can find')
        if keyless %}
    {% do beyond.append('the checkpoints in the ledger, since the cursor or partition has a column of the key')
        if stream.place | select('in', stream.key) | list %}
    {% do beyond.append('a note in the ledger, which has one of the erased values') if is_in_a_note %}
    {% set erased_at = now if origin.count else ([''] + origin.past.requests) | max %}
    {{ return({
        'to_run': to_run | unique(case_sensitive=true) | list,
        'left': left | unique(case_sensitive=true) | list + tidemark._left_elsewhere(erasures, erased_at),
        'not_reached': beyond | select | unique(case_sensitive=true) | list
            + ['plain tables that no model builds, and clones that cannot be read here']
            + ["dbt's logs, backups, and what subscribers and reports were given"],
        'purge': purge | select | unique(case_sensitive=true) | list,
    }) }}
{% endmacro %}


{% macro _erasure_summary(facts, dry_run) %}
    {% set what = tidemark._count(facts['keys'], 'key') if 'keys' in facts else 'those rows' %}
    {% set lines = [('Dry run: would erase ' if dry_run else 'ERASED ') ~ what ~ '.']
        + tidemark._removal_lines(facts.removed)
        if facts.removed else ['UNCHANGED: those keys have been erased already.'] %}
    {% if facts.removed %}
        {% do lines.append('These keep the rows until they next run: dbt run --select ' ~ facts.to_run | join(' '))
            if facts.to_run %}
        {% do lines.append('Not reached:\n  ' ~ facts.not_reached | join('\n  ')) %}
        {% do lines.append("To purge the engine's old files:\n  " ~ facts.purge | join('\n') | replace('\n', '\n  '))
            if facts.purge %}
    {% endif %}
    {% do lines.append('NOT DONE. These may still have the rows:\n  ' ~ facts.left | join('\n  ')) if facts.left %}
    {{ return(lines | join('\n')) }}
{% endmacro %}
