{#
    Removes the rows and rejected lines of the loads that were landed before a time. The newest load stays, and so does
    the manifest, so that no file is landed twice. The manifest is marked first: where each statement commits alone,
    no stream can then miss the loss, and a repeat finishes the rest.
#}
{% macro _prune_landed(table, signature, before, dry_run) %}
    {% set name, loads = table.schema ~ '.' ~ table.identifier, tidemark._beside(table, '__loads') %}
    {% set landed = {'relation': table, 'name': name, 'subject': name} %}
    {% do tidemark._lock(table) %}
    {% set now = tidemark._value('select ' ~ tidemark._time_text(tidemark._sql('clock'))) %}
    {% set time = tidemark._time_before(landed, before, now) %}

    {% set missing = [] %}
    {% for column, type in tidemark._purge_columns().items()
        if not tidemark._find_column(tidemark._columns_of(loads), column) %}
        {% do missing.append(column ~ ' ' ~ tidemark._type(type)) %}
    {% endfor %}
    {% set query %}
        select
            _tidemark_load,
            landed_at,
            (
                select max(_tidemark_line) from {{ table }} as landed_row
                where landed_row._tidemark_load = listed._tidemark_load
            ) as _last_line,
            {{ tidemark._literal(now, tidemark._type('timestamp')) }} as _tidemark_purged_at
        from {{ loads }} as listed
        where
            landed_at < {{ tidemark._literal(time, tidemark._type('timestamp')) }}
            and _tidemark_load < (select max(_tidemark_load) from {{ loads }})
            {{- ' and _tidemark_purged_at is null' if not missing }}
    {% endset %}
    {% set due = tidemark._work_table(table, 'due', query) %}
    {% set others = tidemark._require_loads_read(landed, due) %}

    {% set floor = tidemark._value('select max(_tidemark_load) + 1 from (select _tidemark_load from ' ~ due ~ (
        '' if missing else ' union all select _tidemark_load from ' ~ loads ~ ' where _tidemark_purged_at is not null'
    ) ~ ') as gone') or 1 %}
    {% set removals = [
        tidemark._remove(tidemark._beside(table, '__rejects'), '_tidemark_load < ' ~ floor),
        tidemark._remove(table, '_tidemark_load < ' ~ floor ~ tidemark._sparing_newest_items(table)),
    ] %}
    {% if not dry_run %}
        {% call tidemark._together() %}
            {% for definition in missing %}
                {% do tidemark._alter(loads, 'add column ' ~ definition) %}
            {% endfor %}
            {% do tidemark._execute(tidemark._sql(
                'update_from', loads, due,
                '_tidemark_purged_at = source._tidemark_purged_at, _last_line = source._last_line, _purged_by = '
                    ~ tidemark._literal(signature.decided_by ~ ': ' ~ signature.note),
                'target._tidemark_load = source._tidemark_load'
            )) %}
            {% for removal in removals if removal.rows %}
                {% do tidemark._execute('delete from ' ~ removal.relation ~ ' where ' ~ removal.condition) %}
            {% endfor %}
        {% endcall %}
        {% do tidemark._drop_work_tables(table) %}
    {% endif %}

    {% set removed = tidemark._rows_by_relation(removals) %}
    {% set lines = [('Dry run: would prune ' if dry_run else 'PRUNED ') ~ tidemark._count(removed.values() | sum, 'row')
        ~ ' landed before ' ~ time ~ '. The table starts at load ' ~ floor ~ '.'] + tidemark._removal_lines(removed) %}
    {% do lines.append('These read the table too, and will not find those rows: ' ~ others | join(', '))
        if others and removed %}
    {{ return(tidemark._conclude(
        landed, lines | join('\n'), {'before': time, 'floor': floor, 'removed': removed}, dry_run
    )) }}
{% endmacro %}


{# What a manifest gains when its table is first pruned. #}
{% macro _purge_columns() %}
    {{ return({'_tidemark_purged_at': 'timestamp', '_last_line': 'integer', '_purged_by': 'text'}) }}
{% endmacro %}


{# Stops if a stream of this target has yet to read a load that is `due`. Returns the other readers' names. #}
{% macro _require_loads_read(landed, due) %}
    {% set others = [] %}
    {% for source in graph.sources.values()
        if tidemark._is_same_relation(tidemark._source_table(source), landed.relation) %}
        {% for node in tidemark._stored_below(source, [], only_nearest=true) %}
            {% set stream = node.config.materialized == 'incremental_versioned'
                and tidemark._open_stream(node.unique_id, lock=none, optional=true) %}
            {% set unread = stream and stream.is_built and stream.cursor
                and tidemark._unread_loads(stream, tidemark._state(stream), due) %}
            {% if unread %}
                {% do tidemark._drop_work_tables(landed.relation) %}
                {% do tidemark._fail(landed.subject, stream.name ~ ' has not read load ' ~ unread.first_load
                    ~ '. Run it first, or prune before ' ~ unread.landed_at ~ ' or earlier. Nothing was changed.') %}
            {% endif %}
            {% do others.append(tidemark._reader_name(node)) if not (stream and stream.is_built and stream.cursor) %}
        {% endfor %}
    {% endfor %}
    {{ return(others | unique(case_sensitive=true) | list) }}
{% endmacro %}


{# A pulled item's next change inherits from its newest row, and an enumeration finds by that what has vanished. #}
{% macro _sparing_newest_items(table) %}
    {% if not tidemark._find_column(tidemark._columns_of(table), '_tidemark_sent') %}
        {{ return('') }}
    {% endif %}
    {% set place = [tidemark._column('_tidemark_load', 'integer'), tidemark._column('_tidemark_line', 'integer')] %}
    {% set item = [tidemark._column('_tidemark_tenant', 'text'), tidemark._column('_tidemark_id', 'text')] %}
    {% set newest = tidemark._work_table(
        table, 'newest_items', tidemark._highest('select * from ' ~ table, item, place, tidemark._list(place)),
        "Find each item's newest row."
    ) %}
    {{ return(' and not ' ~ tidemark._is_among(place, newest, tidemark._own_name(table))) }}
{% endmacro %}
