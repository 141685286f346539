{#
    Deletes the live keys that the source no longer has, which polling never sees. The checkpoint stays. Keys from
    before the source's start, a resync or a backfill may only have been purged, so they go only `including_oldest`.
#}
{% macro _sweep(opened, signature, including_oldest, force) %}
    {% set stream, state = tidemark._with_saved_query(opened), tidemark._state(opened) %}
    {% if not stream.version %}
        {% do tidemark._fail(stream.subject, 'each of its extracts deletes the keys that are gone. Run it.') %}
    {% elif state.hold %}
        {% do tidemark._fail(stream.subject, 'it is held as ' ~ state.hold.reason ~ '. Decide on that first: see '
            ~ '`tidemark show ' ~ stream.name ~ '`.') %}
    {% elif not stream.query %}
        {% do tidemark._refuse_until_run(stream, 'it has not read its source yet') %}
    {% endif %}

    {% set gone = tidemark._gone_from_source(stream, state) %}
    {% set swept = gone if including_oldest else '(select * from ' ~ gone ~ ' where not _tidemark_is_oldest)' %}
    {% set nothing = tidemark._stage_changes(
        stream, tidemark._valid_rows(stream, stream.journal, 'false'), tidemark._window(to=state.checkpoint)
    ) %}
    {% set batch = tidemark._with_tombstones(
        stream, tidemark._judge_changes(stream, state, nothing), tidemark._is_among(stream.key, swept, 'entry'),
        'applied', valid_from=tidemark._time_of(state, nothing)
    ) %}
    {% do tidemark._require_few_deletes(stream, batch) if not force %}

    {% set deleted = batch.counts.deletes %}
    {% set kept = tidemark._value('select count(*) from ' ~ gone) - deleted %}
    {% set words = tidemark._count(deleted, 'key') ~ ' that the source no longer has' %}
    {% set recorded = tidemark._commit(stream, state, tidemark._publish(
        stream, state, batch, dict(signature, outcome='swept', explanation=words)
    ) if deleted else []) %}
    {% do tidemark._audit_again(opened) %}
    {% set summary = ('DELETED ' ~ words ~ '.' if deleted else 'UNCHANGED: no key was deleted.') ~ (
        ' It kept ' ~ tidemark._count(kept, 'key') ~ " from before the source's start, a resync or a backfill. "
        ~ 'If the source has deleted those, and not purged them, add --including-oldest.' if kept else ''
    ) %}
    {{ return(tidemark._conclude(
        stream, summary, {'deletes': deleted, 'kept': kept, 'batch': recorded.batch if recorded else none}
    )) }}
{% endmacro %}


{# A work table of the live keys that the model's whole query lacks, each with _tidemark_is_oldest. #}
{% macro _gone_from_source(stream, state) %}
    {% set query %}
        select
            {{ tidemark._list(stream.key) }},
            coalesce(
                not {{ tidemark._is_retained(stream, state) }}
                or {{ tidemark._is_from_elsewhere(stream, state, 'stored') }},
                true
            ) as _tidemark_is_oldest
        from {{ stream.table }} as stored
        where
            not stored._tidemark_deleted
            and not {{ tidemark._is_among(
                stream.key, '(' ~ tidemark._conformed(stream, tidemark._read(stream)) ~ ')', 'stored'
            ) }}
    {% endset %}
    {{ return(tidemark._work_table(stream.relation, 'gone', query, 'Find the keys that the source lacks.')) }}
{% endmacro %}


{# The gate is off for a log's own deletes by default, but these are only inferred. #}
{% macro _require_few_deletes(stream, batch) %}
    {% set ratio = stream.settings.gates.max_delete_ratio %}
    {% set ratio = tidemark._gates().max_delete_ratio.default if ratio is false else ratio %}
    {% set live = tidemark._value('select count(*) from ' ~ stream.table ~ ' where not _tidemark_deleted') %}
    {% set fired, figures = tidemark._gate_mass_delete(stream, {'live_rows': live}, batch, ratio) %}
    {% if fired %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {% do tidemark._fail(stream.subject, figures ~ ' at the source, which is above max_delete_ratio (' ~ ratio
            ~ '). Check that the source is whole; if so, add --force. Nothing was changed.') %}
    {% endif %}
{% endmacro %}
