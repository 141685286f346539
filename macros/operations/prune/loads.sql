{#
    Writes that remove the rows and rejected lines of landed loads that every stream had passed at the horizon. The
    manifest stays, so that no file is landed twice. Unless a person `is_asked` for it, only the stream that keeps the
    longest history does this.
#}
{% macro _passed_loads(stream, horizon, is_asked) %}
    {% set sources = tidemark._landed_sources(stream.node) %}
    {% set readers = tidemark._stored_below(sources[0], [], only_nearest=true) if sources | length == 1 else [] %}
    {% set passed, keepers = [], [] %}
    {% for node in readers %}
        {% set reader = node.config.materialized == 'incremental_versioned'
            and tidemark._stream(node, tidemark._relation_of(node)) %}
        {% do passed.append(tidemark._load_at(reader, horizon) if reader else 0) %}
        {% do keepers.append([tidemark._seconds(reader.settings.keep_history) or 0, node.unique_id]) if reader %}
    {% endfor %}
    {% if not passed or passed | min < 2 or not (is_asked or (keepers | max)[1] == stream.node.unique_id) %}
        {{ return([]) }}
    {% endif %}

    {% set table = tidemark._source_table(sources[0]) %}
    {% do tidemark._lock(table) %}
    {% set is_passed = '_tidemark_load < ' ~ passed | min %}
    {{ return([
        tidemark._remove(table, is_passed ~ tidemark._sparing_newest_items(stream, table)),
        tidemark._remove(tidemark._beside(table, '__rejects'), is_passed),
    ]) }}
{% endmacro %}


{% macro _source_table(source) %}
    {{ return(tidemark._relation_of(dict(source, schema=source.schema | lower, alias=source.identifier | lower))) }}
{% endmacro %}


{% macro _landed_sources(node) %}
    {% set found = [] %}
    {% for source in tidemark._upstream_sources(node)
        if tidemark._bytes(source.identifier ~ '__rejects') | length <= tidemark._engine().longest_name %}
        {% set rejects = tidemark._columns_of(tidemark._beside(tidemark._source_table(source), '__rejects')) %}
        {% do found.append(source) if tidemark._find_column(rejects, '_tidemark_load') %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#
    The load that a stream was at then, or has gone back to since. It is 0 for one that does not read by load, or that
    needs older ones: a scope's newest extract may be any.
#}
{% macro _load_at(stream, horizon) %}
    {% set cursor = [stream.settings.cursor] if stream.settings.cursor is string else stream.settings.cursor or [''] %}
    {% if cursor[0] | lower != '_tidemark_load' or stream.settings.scope or not tidemark._columns_of(stream.ledger)
        or tidemark._landed_sources(stream.node) | length > 1 %}
        {{ return(0) }}
    {% endif %}
    {% set then = 'select max(batch) from (' ~ tidemark._standing_batches(stream) ~ ') as standing'
        ~ " where outcome <> 'rebuilt' and recorded_at < " ~ horizon.time %}
    {% set loads = [] %}
    {% for row in tidemark._ledger_rows(stream, 'batch = (' ~ then ~ ')') %}
        {% for position in [row.cursor_to, tidemark._state(stream).checkpoint] %}
            {% set load = modules.re.search('^\\[?(\\d+)', position or '') %}
            {% do loads.append(load.group(1) | int if load else 0) %}
        {% endfor %}
    {% endfor %}
    {{ return(loads | min if loads else 0) }}
{% endmacro %}


{# A pulled item's next change inherits from its newest row, and an enumeration finds by that what has vanished. #}
{% macro _sparing_newest_items(stream, table) %}
    {% if not tidemark._find_column(tidemark._columns_of(table), '_tidemark_sent') %}
        {{ return('') }}
    {% endif %}
    {% set place = [tidemark._column('_tidemark_load', 'integer'), tidemark._column('_tidemark_line', 'integer')] %}
    {% set item = [tidemark._column('_tidemark_tenant', 'text'), tidemark._column('_tidemark_id', 'text')] %}
    {% set newest = tidemark._work_table(
        stream.relation, 'newest_items',
        tidemark._highest('select * from ' ~ table, item, place, tidemark._list(place)),
        "Find each item's newest row."
    ) %}
    {{ return(' and not ' ~ tidemark._is_among(place, newest, tidemark._quote(table.identifier))) }}
{% endmacro %}
