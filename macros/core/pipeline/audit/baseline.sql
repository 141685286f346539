{#
    The baseline: a checksum of the source's rows in a range of positions, which ends where the run does. It is taken
    before the run reads, so a row that it counts has been read, and one that commits meanwhile is a mismatch later.
      after, to, rows, checksum       the range, and what was in it
      is_large      the source is too large for every run, so the range is that of the latest batches
      is_coarse     so is that range, and only the positions in it are hashed
      stamps        the columns that are left out
      views         a digest of how the views above the model were defined
#}

{#
    The next baseline, as `fields`. Beside the `last`, if that is given, also whether the source `agrees` with it, and
    whether what the query gives for the waiting rows `depends_on_window`.
#}
{% macro _baseline(stream, state, bound, last, stamps) %}
    {% set next, sums = (last and tidemark._early_baseline(stream, state, bound))
        or tidemark._baseline_up_to_bound(stream, state, bound, last, stamps) %}
    {% set rows = sums.kept.split(':')[0] | int %}
    {% set moments = '\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:[\\d:.]+|[\\da-f]{8}-[\\da-f-]{27}' %}
    {% set views = local_md5(modules.re.sub(moments, '', sums.views or '')) %}
    {{ return({
        'fields': dict(
            next, stamps=stamps, rows=rows, checksum=sums.kept, views=views, is_large=next.is_large or rows > 100000
        ),
        'depends_on_window': sums.get('ahead') != sums.get('alone'),
        'agrees': last and sums.get('ahead') == sums.get('alone')
            and (last.to, last.checksum, last.views) == (state.checkpoint, sums.behind, views),
    }) }}
{% endmacro %}


{#
    A query for the checksums, to share the call that finds the bound. If the bound is simply the highest position in
    the source, the next range is left open, and so ends there. Otherwise this serves only a run in which nothing waits.
#}
{% macro _early_checksums(stream, state) %}
    {% set last, is_open = state.audit, tidemark._is_bound_by_its_rows(stream) %}
    {% set next = dict(
        last, to=none, is_coarse=tidemark._is_coarse(stream, last.rows),
        after_query=last.is_large and tidemark._start_of_latest(stream, state)
    ) if is_open else last %}
    {{ return(last.to == state.checkpoint
        and tidemark._checksums(tidemark._ignoring(stream, last.stamps), last, next, is_open)) }}
{% endmacro %}


{% macro _is_bound_by_its_rows(stream) %}
    {{ return(stream.positions.is_one and not (stream.query.manifest or stream.query.bounds)) }}
{% endmacro %}


{% macro _is_coarse(stream, rows) %}
    {{ return(stream.version != [] and rows > 1000000) }}
{% endmacro %}


{# The next range and the checksums, if those that came with the bound will do. #}
{% macro _early_baseline(stream, state, bound) %}
    {% set last, sums, is_open = state.audit, bound.found, tidemark._is_bound_by_its_rows(stream) %}
    {% set next = {'is_large': last.is_large, 'is_coarse': tidemark._is_coarse(stream, last.rows)} %}
    {% if 'behind' not in sums or (is_open and sums.future_rows) %}
        {{ return(none) }}
    {% elif bound.to is none %}
        {{ return(next.is_coarse == last.is_coarse and (
            dict(next, after=last.after, to=last.to), {'behind': sums.behind, 'kept': sums.behind, 'views': sums.views}
        )) }}
    {% endif %}
    {{ return(is_open and (dict(next, after=sums.get('kept_after'), to=bound.to), sums)) }}
{% endmacro %}


{# The same by a call of their own. #}
{% macro _baseline_up_to_bound(stream, state, bound, last, stamps) %}
    {% set total = none if last else tidemark._value(
        'select count(*) from (' ~ tidemark._read(stream) ~ ') as source_row', "Count the source's rows."
    ) %}
    {% set is_large = last.is_large if last else total > 100000 %}
    {% set after = none if not is_large else last.after if last and bound.to is none else tidemark._value(
        tidemark._start_of_latest(stream, state, or_last=bound.to is none), 'Find where the latest batches began.'
    ) %}
    {% set next = {
        'after': after,
        'to': state.checkpoint if bound.to is none else bound.to,
        'is_large': is_large,
        'is_coarse': tidemark._is_coarse(stream, total if after is none and not last else state.audit.get('rows', 0)),
    } %}
    {{ return((next, tidemark._row(
        tidemark._checksums(tidemark._ignoring(stream, stamps), last or next, next, bound.to is not none and last),
        'See that the source still has what was read.'
    ))) }}
{% endmacro %}


{#
    A query for the `position` before the batches of the last hour, `or_last` that before the last batch. Without
    either it is the checkpoint. Of whole extracts only the last one counts.
#}
{% macro _start_of_latest(stream, state, or_last=false) -%}
    {%- set hour = tidemark._literal(tidemark._later(state.now, -3600), tidemark._type('timestamp')) -%}
    {%- set moves -%}
        from ({{ tidemark._standing_batches(stream) }}) as standing
        where
            cursor_to is distinct from cursor_from and batch > {{ state.resync_batch or 0 }}
            and batch > ({{ tidemark._cursor_since(stream) }})
    {%- endset -%}
    select cursor_from as position
    from (
        select batch, cursor_from {{ moves }}
            and (
                {{ 'recorded_at > ' ~ hour if stream.version or stream.scope else 'false' }}
                {{- ' or batch = (select max(batch) ' ~ moves ~ ')' if or_last }}
            )
        union all
        select {{ state.next_batch }}, {{ tidemark._literal(state.checkpoint, tidemark._type('text')) }}
    ) as starts
    order by batch
    limit 1
{%- endmacro %}


{#
    One scan for the checksums of the `last` range, as `behind`, and of the `next`, as `kept`. If a log `has_waiting`
    rows, also for theirs: `ahead` in this scan, and `alone` in a window of their own. If the next range starts at
    what its `after_query` gives, that position is `kept_after`.
#}
{% macro _checksums(stream, last, next, has_waiting) -%}
    {%- set whole = (stream.place + stream.identity + stream.content)
        | unique(case_sensitive=true, attribute='name') | list -%}
    {%- set hash = tidemark._row_hash(stream.place if last.is_coarse else whole, 'given') -%}
    {%- set next_hash = hash if next.is_coarse == last.is_coarse
        else tidemark._row_hash(stream.place if next.is_coarse else whole, 'given') -%}
    {%- set scanned, waiting = tidemark._window(after=last.after, to=next.to), tidemark._window(last.to, to=next.to) -%}
    {%- set hashed -%}
        select
            {{ hash }} as row_hash,
            {%- if next_hash != hash %}
            {{ next_hash }} as next_hash,
            {%- endif %}
            {{ 'true' if last.to == next.to else tidemark._cursor_is(stream, '<=', last.to) }} as is_behind,
            {{ tidemark._is_above_found(stream, next.after_query) if next.after_query
                else 'true' if next.after == last.after or next.after is none
                else tidemark._cursor_is(stream, '>', next.after) }} as is_kept
        from ({{ tidemark._conformed(stream, tidemark._read(stream, scanned)) }}) as given
    {%- endset -%}
    select
        {{ tidemark._checksum('row_hash', 'is_behind') }}
            {{- tidemark._checksum_of_manifest(stream, last) if stream.query.manifest }} as behind,
        {{ tidemark._checksum('row_hash' if next_hash == hash else 'next_hash', 'is_kept') }}
            {{- tidemark._checksum_of_manifest(stream, next) if stream.query.manifest }} as kept,
        {%- if next.after_query %}
        ({{ next.after_query }}) as kept_after,
        {%- endif %}
        {%- if has_waiting and stream.version and stream.query.scans %}
        {{ tidemark._checksum('row_hash', 'not is_behind') }} as ahead,
        (
            select {{ tidemark._checksum(hash) }}
            from ({{ tidemark._conformed(stream, tidemark._read(stream, waiting)) }}) as given
        ) as alone,
        {%- endif %}
        {{ tidemark._definitions_of_views(stream.node) }} as views
    from {{ tidemark._apart(hashed) }} as hashed
{%- endmacro %}


{# A condition: the cursor is above the `position` that a query gives, if that is not NULL. #}
{% macro _is_above_found(stream, query) %}
    {% set parts = [] %}
    {% for part in tidemark._position_parts(stream.cursor, 'found.position') %}
        {% do parts.append('(select ' ~ part ~ ' from (' ~ query ~ ') as found)') %}
    {% endfor %}
    {{ return('coalesce(' ~ tidemark._compare(tidemark._expressions(stream.cursor), '>', parts) ~ ', true)') }}
{% endmacro %}


{# An extract may be listed long after its rows have come. #}
{% macro _checksum_of_manifest(stream, range) %}
    {{ return(
        " || ':' || (select " ~ tidemark._checksum(tidemark._row_hash(stream.cursor, 'listed')) ~ ' from ('
            ~ tidemark._positions(stream, tidemark._window(to=range.to)) ~ ') as listed)'
    ) }}
{% endmacro %}


{# SQL for their text as the warehouse has it, in which their macros and variables show. #}
{% macro _definitions_of_views(node) %}
    {% set texts = [] %}
    {% for view in tidemark._unstored_above(node) if view.config.materialized == 'view' %}
        {% set relation = tidemark._relation_of(view) %}
        {% set query = tidemark._sql('view_text', relation) or tidemark._sql('view_query', relation) %}
        {% do texts.append('coalesce((' ~ query ~ "), '')") if query %}
    {% endfor %}
    {{ return(texts | join(' || ') or "''") }}
{% endmacro %}


{# The names of the columns that only tell the run. A few rows rule most out, and the rest are tried on all. #}
{% macro _stamps_in_source(stream, state, after) %}
    {% set rows = tidemark._conformed(stream, tidemark._read(stream, tidemark._window(after=after))) %}
    {% set known = state.audit.get('stamps', []) %}
    {% set left = namespace(columns=stream.payload) %}
    {% for limit in [' limit 1000', ''] %}
        {% set rest = tidemark._unstamped(
            dict(stream, payload=left.columns), state, '(' ~ rows ~ limit ~ ') as given', known
        ) %}
        {% set left.columns = left.columns | reject('in', rest.content) | list %}
    {% endfor %}
    {{ return(left.columns | map(attribute='name') | list) }}
{% endmacro %}
