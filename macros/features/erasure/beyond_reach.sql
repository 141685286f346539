{#
    What is left to a person after `erasures`: the models `to_run`, which drop the rows when they next do; what is
    `not_reached`, in words; and the statements that `purge` the engine's own old files.
#}
{% macro _beyond_reach(erasures, signature, where) %}
    {% set origin, reached = erasures[0], erasures | map(attribute='stream.node.unique_id') | list %}
    {% set stream, to_run, left, purge = origin.stream, [], [], [] %}
    {% for source in tidemark._upstream_sources(stream.node) %}
        {% do left.append('the source ' ~ source.schema ~ '.' ~ source.identifier) %}
    {% endfor %}

    {% for erasure in erasures %}
        {% for node in tidemark._stored_below(erasure.stream.node, reached) %}
            {% if not tidemark._is_follower(node) or erasure.stream.node.unique_id not in node.depends_on.nodes %}
                {% do left.append('the ' ~ node.resource_type ~ ' ' ~ tidemark._reader_name(node)) %}
            {% elif node.resource_type == 'model' %}
                {% do to_run.append(tidemark._selector(node)) %}
            {% endif %}
        {% endfor %}
        {% do left.append('the history and tombstones of ' ~ erasure.stream.name ~ ', where they came from versions '
            ~ 'that were pruned in ' ~ erasure.pruned | join(' and '))
            if erasure.pruned and erasure.whole.columns | selectattr('kind', 'in', ['text', 'other']) | list %}
        {% do left.append(tidemark._sql('unpurged', erasure.stream.table)) %}
        {% for place in erasure.places %}
            {% do purge.append(tidemark._sql('purge', place.relation)) if tidemark._key_in(erasure.stream, place)
                else left.append(place.relation.identifier ~ ', which lacks a column of the key: drop it') %}
        {% endfor %}
    {% endfor %}
    {% do left.append('the earlier totals of derived streams, in which the rows were counted with others')
        if erasures | length > 1 %}

    {% set keyless = not where and tidemark._value(
        'select count(*) from ' ~ stream.quarantine ~ ' where not ' ~ tidemark._none_null(stream.key)
    ) %}
    {% do left.append(tidemark._count(keyless, 'quarantined row') ~ ' without a key, which only --where can find')
        if keyless %}
    {% do left.append('the checkpoints in the ledger, since the cursor or partition has a column of the key')
        if stream.place | select('in', stream.key) | list %}
    {% set notes %}
        (
            select note from {{ stream.ledger }}
            union all
            select {{ tidemark._literal(signature.note, tidemark._type('text')) }}
        )
    {% endset %}
    {% do left.append('a note in the ledger, which has one of the erased values') if tidemark._value(
        'select count(*) from ' ~ notes ~ ' as notes inner join ' ~ origin.own_texts ~ ' as own on strpos('
        ~ tidemark._words_of([tidemark._column('note', 'text')], 'notes') ~ ', own._tidemark_words) > 0'
    ) %}
    {{ return({
        'to_run': to_run | unique(case_sensitive=true) | list,
        'not_reached': left | select | unique(case_sensitive=true) | list
            + ["dbt's logs, backups, and what subscribers and reports have been given"],
        'purge': purge | select | unique(case_sensitive=true) | list,
    }) }}
{% endmacro %}


{% macro _erasure_summary(facts, dry_run) %}
    {% if not facts.removed %}
        {{ return('UNCHANGED: those keys have been erased already.') }}
    {% endif %}
    {% set what = tidemark._count(facts['keys'], 'key') if 'keys' in facts else 'those rows' %}
    {% set lines = [('Dry run: would erase ' if dry_run else 'ERASED ') ~ what ~ '.']
        + tidemark._removal_lines(facts.removed) %}
    {% do lines.append('These keep the rows until they next run: dbt run --select ' ~ facts.to_run | join(' '))
        if facts.to_run %}
    {% do lines.append('Not reached:\n  ' ~ facts.not_reached | join('\n  ')) %}
    {% do lines.append("To purge the engine's old files:\n  " ~ facts.purge | join('\n') | replace('\n', '\n  '))
        if facts.purge %}
    {{ return(lines | join('\n')) }}
{% endmacro %}
