{#
    `tidemark land` corrects a load in place, which may be behind the checkpoint. A stream that has read such a load
    reads again what it had read, and publishes what differs as corrections. Returns the ledger row, if any, in a list.
#}
{% macro _follow_corrected_loads(stream, manifests, is_rebuilt) %}
    {% set seen = tidemark._table(stream, 'seen_corrections') %}
    {% set types = {'manifest': 'text', 'corrected_at': 'text'} %}
    {% do tidemark._create_table(seen, types) if not tidemark._columns_of(seen) %}
    {% do tidemark._grant_reading(seen, [config.get('grants')]) %}

    {% set state = tidemark._state(stream) %}
    {% set is_read = 'true'
        if stream.cursor[0].name | lower != '_tidemark_load' or state.checkpoint is none or stream.partition
        else '_tidemark_load <= ' ~ tidemark._position_literals(stream, state.checkpoint)[0] %}
    {% set query %}
        select
            manifest,
            max(corrected_at) as corrected_at,
            min(case when {{ is_read }} then _tidemark_load end) as first_read
        from (
            {%- for manifest in manifests %}
            select
                {{ tidemark._literal(manifest.schema ~ '.' ~ manifest.identifier) }} as manifest,
                {{ tidemark._time_text('_corrected_at') }} as corrected_at,
                _tidemark_load
            from {{ manifest }}
            where _corrected_at is not null
            {{- '\nunion all' if not loop.last }}
            {%- endfor %}
        ) as corrected
        where not exists (
            select 1 from {{ seen }} as seen
            where seen.manifest = corrected.manifest and seen.corrected_at >= corrected.corrected_at
        )
        group by manifest
    {% endset %}
    {% set news = tidemark._rows(query, 'Look for loads that were corrected since the last run.') %}

    {% set misread = news | selectattr('first_read') | list
        if state.checkpoint is not none and not is_rebuilt else [] %}
    {% for found in misread %}
        {% do log('tidemark: ' ~ stream.name ~ ': load ' ~ found.first_read ~ ' in ' ~ found.manifest
            ~ ' was corrected, so what had been read is read again, as in a full refresh.', info=true) %}
    {% endfor %}
    {% set recorded = misread
        and tidemark._commit(stream, state, tidemark._mode(stream).rebuild(stream, state, to_checkpoint=true)) %}
    {% do tidemark._insert_rows(seen, types, news, 'Remember them.') if news %}
    {{ return([recorded] if recorded else []) }}
{% endmacro %}
