{#
    Judges the keys of `aside` as the last published extract has them, or with a scope the last of each. A row of an
    earlier extract has been overtaken. No key is deleted for being absent.
#}
{% macro _replay_extract(stream, state, aside) %}
    {% set last = tidemark._last_consumed(stream) %}
    {% set offered = tidemark._published_rows(stream, state, last) if last else none %}
    {% if not last %}
        {% set is_last = 'false' %}
    {% elif stream.cursor and last.outcome != 'resynced' %}
        {% set is_last = tidemark._position_text(stream.cursor, 'aside')
            ~ ' = ' ~ tidemark._literal(last.copy_position) %}
    {% else %}
        {% set is_last = '(aside._tidemark_batch = ' ~ last.batch ~ ' or aside._tidemark_batch > (select max(batch) '
            ~ 'from ' ~ stream.ledger ~ " where outcome = 'retracted' or batch = " ~ last.batch ~ '))' %}
    {% endif %}
    {% set is_waiting -%}
        not exists (
            select 1 from {{ tidemark._states(stream) }} as stored
            where
                {{ tidemark._match(stream.key, 'stored', 'aside') }} and stored._tidemark_batch > aside._tidemark_batch
        )
    {%- endset %}
    {% set copies = tidemark._copies(stream, aside, 'false' if offered else is_last ~ ' and ' ~ is_waiting) %}
    {% set sought = '(select * from ' ~ aside ~ ' as aside where ' ~ ('true' if stream.scope else is_last) ~ ')' %}

    {% set rows %}
        {{ tidemark._checked_again(stream, copies) }}

        union all

        -- A key that was also given a good row is in conflict, once both are good.
        {{ tidemark._valid_rows(stream, stream.table ~ ' as stored', 'not _tidemark_deleted and '
            ~ tidemark._is_among(stream.key + stream.order, copies, 'stored')) }}
        {%- if offered %}

        union all

        select * from ({{ offered }}) as offered
        where
            (
                {{ tidemark._is_among(stream.key, sought, 'offered') }}
                or (
                    exists (select 1 from {{ sought }} as sought where not {{ tidemark._none_null(stream.key) }})
                    and not {{ tidemark._is_among(stream.key, tidemark._states(stream), 'offered') }}
                )
            )
            -- `partial` may have published the key from a later extract.
            and not exists (
                select 1 from {{ tidemark._states(stream) }} as newer
                where {{ tidemark._match(stream.key, 'newer', 'offered') }} and newer._tidemark_batch > {{ last.batch }}
            )
        {%- endif %}
        {%- if stream.scope and stream.cursor %}

        union all

        -- Nothing tells whether a later extract has spoken for the scope of these, so they stay.
        select {{ tidemark._list(stream.row) }}, coalesce(_tidemark_problem, 'its key has several rows')
        from {{ aside }} as aside
        where {{ tidemark._is_discarded(stream, aside) }} and not {{ is_last }} and {{ is_waiting }}
        {%- endif %}
    {% endset %}
    {% set staged = tidemark._stage_extract(stream, rows, tidemark._window(to=state.checkpoint, scopes=[])) %}
    {{ return({'batch': tidemark._judge_whole_extract(stream, state, staged), 'copies': copies}) }}
{% endmacro %}


{# A query for the conformed rows of the extract that the ledger row `last` published; none if they are gone. #}
{% macro _published_rows(stream, state, last) %}
    {% if last.outcome == 'resynced' %}
        {{ return(none) }}
    {% endif %}
    {% set window = tidemark._window(start=last.copy_position, to=last.copy_position) if stream.cursor else none %}
    {% set rows = tidemark._conformed(stream, tidemark._read(stream, window)) %}
    {% set found = tidemark._digest(stream, '(' ~ rows ~ ') as extract_row') %}
    {% if not (found.rows if stream.cursor else found.digest == last.digest) %}
        {{ return(none) }}
    {% endif %}
    {{ return(tidemark._newest_of_each_scope(stream, state).rows if stream.scope and stream.cursor else rows) }}
{% endmacro %}
