{% macro _against_extract(stream, state) %}
    {% set last = tidemark._last_consumed(stream) %}
    {% if not last %}
        {{ return(tidemark._uncovered(stream, 'no extract has been published yet')) }}
    {% endif %}
    {% if stream.scope and stream.cursor %}
        {% set newest = tidemark._newest_of_each_scope(stream, state) %}
        {{ return(tidemark._against_rows(
            stream, last, '(' ~ newest.rows ~ ') as extract_row',
            tidemark._is_among(stream.key, newest.in_scope, 'difference')
        )) }}
    {% endif %}

    {% set window = tidemark._window(start=last.copy_position, to=last.copy_position) if stream.cursor else none %}
    {% set extract = '(' ~ tidemark._conformed(stream, tidemark._read(stream, window)) ~ ') as extract_row' %}

    {% if not stream.cursor and tidemark._digest(stream, extract).digest != last.digest %}
        {{ return(tidemark._uncovered(stream, 'the source has been overwritten since the last published extract')) }}
    {% elif last.copy_rows and not tidemark._row('select 1 as found from ' ~ extract ~ ' limit 1') %}
        {{ return(tidemark._uncovered(
            stream, 'the source does not have extract ' ~ tidemark._shown(last.copy_position)
        )) }}
    {% endif %}

    {% set is_in_scope = tidemark._is_among(
        stream.key, tidemark._keys_spoken_for(stream, extract ~ ' where _tidemark_problem is null'), 'difference'
    ) if stream.scope else 'true' %}
    {{ return(tidemark._against_rows(stream, last, extract, 'false' if last.copy_unreadable else is_in_scope)) }}
{% endmacro %}


{# The table against the conformed `rows` that the batch `last` left it with. They speak for a key that `is_covered`. #}
{% macro _against_rows(stream, last, rows, is_covered, may_lag=false) %}
    {% set key = tidemark._list(stream.key) %}
    {% set good_rows = 'select * from ' ~ rows ~ ' where _tidemark_problem is null and not _tidemark_deleted' %}
    {% set query %}
        select
            difference.*,
            case
                when _tidemark_difference = 'duplicate' then null
                when aside._tidemark_explains_any = 1 then 'set_aside'
                {%- if may_lag %}
                when true then 'lagging'
                {%- endif %}
                when _tidemark_difference <> 'extra' then null
                when aside._tidemark_explains_any = 0 then 'set_aside'
                when not {{ is_covered }} then 'uncovered'
            end as _tidemark_explained_as
        from ({{ tidemark._differences(
            stream.key,
            stream.payload,
            expected=tidemark._highest(good_rows, stream.key, stream.key, '*'),
            actual='select * from ' ~ stream.table ~ ' where not _tidemark_deleted',
            unknown=stream.placeholder
        ) }}) as difference
        left join (
            select {{ key }}, max(_tidemark_explains_any) as _tidemark_explains_any
            from (
                -- An invalid row explains only why its key is still there.
                select
                    {{ key }},
                    case
                        when _tidemark_reason = 'conflict'
                            {{- ' or ' ~ tidemark._any('lacks_value', stream, 'aside') if stream.inherited }} then 1
                        else 0
                    end as _tidemark_explains_any
                from {{ stream.quarantine }} as aside
                where
                    _tidemark_reason <> 'held'
                    {{- '' if tidemark._mode(stream).is_partial else ' and _tidemark_batch = ' ~ last.batch }}
                    and not exists (
                        select 1 from {{ tidemark._states(stream) }} as stored
                        where
                            stored._tidemark_batch > aside._tidemark_batch
                            and {{ tidemark._match(stream.key, 'stored', 'aside') }}
                    )

                union all

                -- A retraction or a partial decision since.
                select {{ key }}, 1 from {{ stream.journal }} where _tidemark_batch > {{ last.batch }}
            ) as reasons
            group by {{ key }}
        ) as aside on {{ tidemark._match(stream.key, 'aside', 'difference') }}
    {% endset %}
    {{ return({'query': query, 'note': 'the source has no whole extract of their scope' if stream.scope
        else 'the extract has unreadable rows, which may be theirs'}) }}
{% endmacro %}


{% macro _uncovered(stream, note) %}
    {% set query %}
        select
            {{ tidemark._list(stream.key) }},
            'extra' as _tidemark_difference,
            '' as _tidemark_columns,
            'uncovered' as _tidemark_explained_as
        from {{ stream.table }}
        where not _tidemark_deleted
    {% endset %}
    {{ return({'query': query, 'note': note}) }}
{% endmacro %}
