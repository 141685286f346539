{# Gives a clone its own tables, in place of any from an earlier clone. Call it under the lock, before any write. #}
{% macro _complete_clone(stream) %}
    {% if tidemark._is_borrowed(stream) %}
        {% do tidemark._fail(stream.subject, 'it is deferred to ' ~ stream.table ~ ', which is only read from here. '
            ~ 'Give this target a copy of its own with `dbt clone`.') %}
    {% endif %}
    {% set origin = tidemark._viewed_stream(stream.relation) %}
    {% if not origin %}
        {{ return(tidemark._clone_former(stream) if stream.settings.renamed_from else none) }}
    {% endif %}
    {# A write to the view could reach the origin, so it stays a clone until the last step. #}
    {% set copy = dict(stream, table=tidemark._beside(stream.relation, '__rebuilt')) %}
    {% do tidemark._copy_stream(copy, tidemark._stream(stream.node, origin)) %}
    {% do tidemark._settle_clone(stream, origin) %}
    {% do tidemark._swap_in(tidemark._as_cloned(stream.table), copy.table) %}
{% endmacro %}


{#
    dbt clones nothing for a renamed model, which the earlier project lacks. Under --defer its neighbours tell which
    schema has it, and it is copied from there under its old name, for the run to rename.
#}
{% macro _clone_former(stream) %}
    {% set neighbours = graph.nodes.values() | selectattr('schema', 'equalto', stream.node.schema)
        | selectattr('database', 'equalto', stream.node.database) | map(attribute='defer_relation') | select | list %}
    {% if not neighbours or tidemark._columns_of(stream.ledger) or tidemark._former_stream(stream) %}
        {{ return(none) }}
    {% endif %}
    {% for place in neighbours | unique(attribute='schema') %}
        {% set there = tidemark._stream(stream.node, tidemark._relation_of(dict(place, alias=stream.node.alias))) %}
        {% for former in [tidemark._former_stream(there)] | select %}
            {% set name = former.table.identifier %}
            {% set copy = tidemark._stream(stream.node, stream.relation.incorporate(path={'identifier': name})) %}
            {% do tidemark._copy_stream(copy, former) %}
            {{ return(tidemark._settle_clone(copy, former.table)) }}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro _settle_clone(stream, origin) %}
    {% do tidemark._follow_own_inputs(stream) %}
    {% do tidemark._complete_ledger(stream) %}
    {% do tidemark._execute(
        'update ' ~ stream.ledger ~ ' set _target = ' ~ tidemark._literal(target.name) ~ ' where true',
        "Mark it as this target's."
    ) %}
    {% set record = tidemark._table(stream, 'cloned_from') %}
    {% set types = {'database': 'text', 'schema': 'text', 'alias': 'text'} %}
    {% do tidemark._execute('drop table if exists ' ~ record, 'Forget an earlier origin.') %}
    {% do tidemark._create_table(record, types) %}
    {% do tidemark._insert_rows(record, types, [
        {'database': origin.database, 'schema': origin.schema, 'alias': origin.identifier},
    ], 'Remember what it is a clone of.') %}
    {% do log('tidemark: ' ~ stream.subject ~ ': copied from ' ~ origin ~ ', and goes on from there.', info=true) %}
{% endmacro %}


{#
    Until it runs, a derived clone has the query of its origin, by which an erasure would derive it again. Only the
    streams that it follows can be told in that, so one with other inputs is marked.
#}
{% macro _follow_own_inputs(stream) %}
    {% set saved = tidemark._saved_query(stream) or {'query': ''} %}
    {% set query = namespace(sql=saved.query) %}
    {% for call in tidemark._markers('follow', saved.query) if call.input in graph.nodes %}
        {% set own = tidemark._relation_of(graph.nodes[call.input]) %}
        {% if tidemark._columns_of(own) %}
            {% set marker = tidemark._following_marker('follow', own, dict(call, marker=none, relation=own | string)) %}
            {% set query.sql = query.sql | replace(call.marker, marker)
                | replace(call.relation, own | string)
                | replace(tidemark._json(call.relation), tidemark._json(own | string)) %}
        {% endif %}
    {% endfor %}
    {% set followed = tidemark._markers('follow', saved.query) | map(attribute='input') | list %}
    {% if query.sql and tidemark._is_derived(stream.node) and tidemark._parents(stream.node)
        | rejectattr('resource_type', 'equalto', 'source') | rejectattr('unique_id', 'in', followed) | list %}
        {% set query.sql = tidemark._marker('code', {'reads_origin': true}) ~ query.sql %}
    {% endif %}
    {% do tidemark._write_saved_query(stream, dict(saved, query=query.sql)) if query.sql != saved.query %}
{% endmacro %}


{# Gives the stream `copy` all that decides what a run of `original` does, as of one batch. Subscribers stay behind. #}
{% macro _copy_stream(copy, original) %}
    {% do tidemark._lock(original.table, shared=true) %}
    {% set tables = zip(tidemark._tables(copy, 'is_cloned'), tidemark._tables(original, 'is_cloned')) | list %}
    {% set catalog = tidemark._catalog(tidemark._tables(original, 'is_cloned')) %}
    {% set before = tidemark._settled_batch(original) if original.ledger.identifier in catalog else none %}

    {% for table, source in tables %}
        {% if source.identifier not in catalog %}
            {% do tidemark._execute('drop table if exists ' ~ table, 'Keep nothing of an earlier copy.') %}
        {% else %}
            {% do tidemark._copy_table(
                table, source, 'batch <= ' ~ before if source.identifier == original.ledger.identifier else 'true'
            ) %}
        {% endif %}
    {% endfor %}
    {% if before is not none and tidemark._settled_batch(original) != before %}
        {% do tidemark._fail(copy.subject, original.table ~ ' changed while it was copied. Run again.') %}
    {% endif %}
{% endmacro %}


{# The newest batch. An open claim is refused, since only the original can finish it. #}
{% macro _settled_batch(stream) %}
    {% set newest = tidemark._row(
        'select batch, outcome from ' ~ stream.ledger ~ ' order by batch desc limit 1', 'See where the original stands.'
    ) %}
    {% if newest and newest.outcome == 'claimed' %}
        {% do tidemark._fail(stream.subject, stream.table ~ ' is in the middle of a batch, so it cannot be copied. '
            ~ 'Run again when its own run has finished that.') %}
    {% endif %}
    {{ return(newest.batch if newest else 0) }}
{% endmacro %}
