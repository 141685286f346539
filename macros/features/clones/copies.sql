{#
    `dbt clone` leaves a view on the table of a stream, its origin, and nothing of the tables beside it. Until the clone
    is first written to, it is read at its origin. Then it gets copies of its own, and goes on from their checkpoint.
#}

{# The table of the stream that `relation` is still only a view of, or none. A view on a model here is no clone. #}
{% macro _viewed_stream(relation) %}
    {% set viewed = tidemark._viewed_table(relation) %}
    {% if not viewed or not tidemark._columns_of(tidemark._beside(viewed, '__batches')) %}
        {{ return(none) }}
    {% endif %}
    {% for node in tidemark._stream_nodes() if tidemark._is_same_relation(tidemark._relation_of(node), viewed) %}
        {{ return(none) }}
    {% endfor %}
    {{ return(viewed) }}
{% endmacro %}


{# The stream for reading: that of a clone has its origin's tables, and still its own `relation`. #}
{% macro _through_clone(stream) %}
    {% set origin = tidemark._viewed_stream(stream.relation) %}
    {{ return(dict(tidemark._stream(stream.node, origin), relation=stream.relation) if origin else stream) }}
{% endmacro %}


{# The ledger behind a ref(). #}
{% macro _ledger_behind(relation) %}
    {% set origin = tidemark._is_stored(relation) and tidemark._viewed_stream(tidemark._beside(relation)) %}
    {{ return(tidemark._beside(origin or relation, '__batches')) }}
{% endmacro %}


{# Whether the stream's tables are another environment's, as under --defer or behind a clone. Those are only read. #}
{% macro _is_borrowed(stream) %}
    {{ return(not tidemark._is_same_relation(stream.table, tidemark._relation_of(stream.node))) }}
{% endmacro %}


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
    {% do tidemark._swap_in(stream.table.incorporate(type='view'), copy.table) %}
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
    {% set record, types = tidemark._origin_record(stream), {'database': 'text', 'schema': 'text', 'alias': 'text'} %}
    {% do tidemark._execute('drop table if exists ' ~ record, 'Forget an earlier origin.') %}
    {% do tidemark._create_table(record, types) %}
    {% do tidemark._insert_rows(record, types, [
        {'database': origin.database, 'schema': origin.schema, 'alias': origin.identifier},
    ], 'Remember what it is a clone of.') %}
    {% do log('tidemark: ' ~ stream.subject ~ ': copied from ' ~ origin ~ ', and goes on from there.', info=true) %}
{% endmacro %}


{# Until it runs, a derived clone has the query of its origin, by which an erasure would derive it again. #}
{% macro _follow_own_inputs(stream) %}
    {% set saved = tidemark._saved_query(stream) or {'query': ''} %}
    {% set query = namespace(sql=saved.query) %}
    {% for call in tidemark._markers('follow', saved.query) if call.input in graph.nodes %}
        {% set own = tidemark._relation_of(graph.nodes[call.input]) %}
        {% if tidemark._columns_of(own) %}
            {% set marker = tidemark._following_marker(
                'follow', own, {'groups': call.groups, 'input': call.input, 'relation': own | string}
            ) %}
            {% set query.sql = query.sql | replace(call.marker, marker)
                | replace(' from ' ~ call.relation ~ ' where ', ' from ' ~ own ~ ' where ') %}
        {% endif %}
    {% endfor %}
    {% do tidemark._write_saved_query(stream, dict(saved, query=query.sql)) if query.sql != saved.query %}
{% endmacro %}


{% macro _origin_record(stream) %}
    {{ return(tidemark._beside(stream.relation, '__origin', prefix='_')) }}
{% endmacro %}


{# The table that a stream was cloned from, whether or not it has its own by now; or none. #}
{% macro _cloned_from(stream) %}
    {% set origin, record = tidemark._viewed_stream(stream.relation), tidemark._origin_record(stream) %}
    {% if origin or not tidemark._columns_of(record) %}
        {{ return(origin) }}
    {% endif %}
    {% set origin, quote = tidemark._relation_of(tidemark._row('select * from ' ~ record)), tidemark._engine().quote %}
    {% set part = '(?:' ~ quote ~ '[^' ~ quote ~ ']+' ~ quote ~ '|\\w+)' %}
    {% if not tidemark._full_match(part ~ '(?:[.]' ~ part ~ '){2}', origin | string) %}
        {% do tidemark._fail(stream.subject, record ~ ' does not hold the name of a table. Clone the stream again.') %}
    {% endif %}
    {{ return(origin) }}
{% endmacro %}


{#
    Whether `snapshot` is the very table that production has, while the `stream` that it follows is this target's.
    dbt takes a `target_schema` as it is on every target. Without production's manifest, the schema's name must tell.
#}
{% macro _is_production_snapshot(snapshot, stream) %}
    {% if not snapshot.config.get('target_schema') %}
        {{ return(false) }}
    {% endif %}
    {% set own, there = tidemark._relation_of(stream.node), stream.node.get('defer_relation') %}
    {% if snapshot.get('defer_relation') %}
        {{ return(
            tidemark._is_same_relation(tidemark._relation_of(snapshot), tidemark._relation_of(snapshot.defer_relation))
            and there and not tidemark._is_same_relation(own, tidemark._relation_of(there))
        ) }}
    {% endif %}
    {% set origin = tidemark._cloned_from(dict(stream, relation=own)) %}
    {{ return(origin and origin.database == snapshot.database and target.schema not in snapshot.schema) }}
{% endmacro %}


{% macro _refuse_production_snapshot() %}
    {% do tidemark._fail('snapshot ' ~ model.name, 'its target_schema makes ' ~ this ~ " production's table on this "
        ~ 'target too, so nothing was written. Exclude it here, or set `schema` in place of `target_schema`.') %}
{% endmacro %}


{# Gives the stream `copy` all that decides what a run of `original` does, as of one batch. Subscribers stay behind. #}
{% macro _copy_stream(copy, original) %}
    {% do tidemark._lock(original.table, shared=true) %}
    {% set tables = zip(tidemark._copied_tables(copy), tidemark._copied_tables(original)) | list %}
    {% set catalog = tidemark._catalog(tidemark._copied_tables(original)) %}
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


{# The ledger is last, since without it the rest is no stream. #}
{% macro _copied_tables(stream) %}
    {{ return([
        stream.table, stream.journal, stream.quarantine, stream.saved_query, stream.erased,
        tidemark._beside(stream.relation, '__corrected', prefix='_'), stream.ledger,
    ]) }}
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
