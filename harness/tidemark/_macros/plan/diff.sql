{#
    What the full refresh that has just been rehearsed did to a stream that stood at `batch`. A key whose new state is
    one that the source had yet to give is no correction, and is only counted as `unread`.
#}
{% macro _diff_report(id, batch) %}
    {% set declared = tidemark._find_stream(id) %}
    {% do tidemark._lock(declared.table) %}
    {% set stream = tidemark._with_columns(declared, tidemark._stored_columns(tidemark._stored(declared))) %}

    {% set rebuilt = tidemark._value(
        'select min(batch) from ' ~ stream.ledger ~ " where outcome = 'rebuilt' and batch > " ~ batch
    ) if batch else tidemark._state(stream).batch %}
    {% set after, up_to = batch or 0, rebuilt or batch or 0 %}
    {% set news = 'select ' ~ tidemark._list(stream.key) ~ ' from ' ~ stream.journal ~ ' where _tidemark_batch = '
        ~ up_to ~ ' and ' ~ ("_tidemark_verdict = 'applied'" if batch and rebuilt else 'false') %}
    {% set unread = tidemark._work_table(stream.relation, 'unread', 'select distinct * from (' ~ news ~ ') as news') %}
    {% set keys = tidemark._work_table(
        stream.relation,
        'corrected',
        'select * from ' ~ tidemark._touched(stream, after, up_to) ~ ' as touched where not '
            ~ tidemark._is_among(stream.key, unread, 'touched')
    ) %}

    {# A new version of the same values is no change to a reader. #}
    {% set changes = tidemark._changes_report(
        dict(stream, version=[]),
        tidemark._state_from_journal(stream, keys, after),
        tidemark._state_from_journal(stream, keys, up_to)
    ) %}
    {% set report = dict(changes, unread=tidemark._value('select count(*) from ' ~ unread)) %}
    {% do adapter.commit() %}
    {{ return(report) }}
{% endmacro %}
