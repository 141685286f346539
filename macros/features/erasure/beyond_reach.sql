{#
    What remains for a person to do after `erasures`, made at the time `now`: the models `to_run`, which drop the rows
    when they next do; Tidemark's own tables in which they may be `left`; what else is `not_reached`, in words; and the
    statements that `purge` the engine's old files.
#}
{% macro _beyond_reach(erasures, now, where, is_in_a_note) %}
    {% set origin, reached = erasures[0], erasures | map(attribute='stream.node.unique_id') | list %}
    {% set stream, to_run, left, beyond, purge = origin.stream, [], [], [], [] %}
    {% set erased_at = now if origin.count else ([''] + origin.past.requests) | max %}
    {% for source in tidemark._upstream_sources(stream.node) %}
        {% do beyond.append('the source ' ~ source.schema ~ '.' ~ source.identifier) %}
    {% endfor %}

    {% for erasure in erasures %}
        {% for node in tidemark._stored_below(erasure.stream.node, reached) if not tidemark._is_derived(node) %}
            {% if node.config.materialized == 'incremental_versioned' %}
                {% do left.append(node.schema ~ '.' ~ node.alias ~ ': erase there too') if tidemark._may_have_rows_of(
                    tidemark._past_of(tidemark._stream(node, tidemark._relation_of(node))), erased_at
                ) %}
            {% elif not tidemark._is_follower(node) or erasure.stream.node.unique_id not in node.depends_on.nodes %}
                {% do beyond.append('the ' ~ node.resource_type ~ ' ' ~ tidemark._reader_name(node)) %}
            {% elif node.resource_type == 'model' %}
                {% do to_run.append(tidemark._selector(node)) %}
            {% endif %}
        {% endfor %}
        {% set schema = erasure.stream.table.schema ~ '.' %}
        {% do left.append(schema ~ erasure.stream.table.identifier ~ ': it has what ' ~ erasure.keepers | join(' and ')
            ~ ' gave it. Once the rows are gone there, repeat this with --drop-history') if erasure.keepers %}
        {% do beyond.append('the earlier totals of ' ~ erasure.stream.name ~ ', in which the rows counted with others')
            if erasure.number and origin.count and not erasure.cause %}
        {% do beyond.append(tidemark._sql('unpurged', erasure.stream.table)) %}
        {% for place in erasure.places %}
            {% do purge.append(tidemark._sql('purge', place.relation)) %}
            {% do left.append(schema ~ place.relation.identifier ~ ': it lacks a column of the key, so drop it')
                if not (erasure.cause or tidemark._key_in(erasure.stream, place)) and tidemark._has_rows(place) %}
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
    {{ return({
        'to_run': to_run | unique(case_sensitive=true) | list,
        'left': left | unique(case_sensitive=true) | list + tidemark._left_elsewhere(erasures, erased_at),
        'not_reached': beyond | select | unique(case_sensitive=true) | list
            + ["dbt's logs, backups, clones that cannot be read here, and what subscribers and reports were given"],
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
