{# What the model gives in the window's scopes is an extract of them. #}
{% macro _stage_derivation(stream, rows, window) %}
    {% set batch = tidemark._batch(stream, rows, window) %}
    {% set in_scope = stream.table if window.scopes is none
        else tidemark._keys_in_scope(stream, window.scopes, or_set_aside=true) %}
    {% if window.scopes %}
        {% do tidemark._stage_from_other_scopes(stream, batch, in_scope) %}
    {% endif %}
    {# Only a held batch is staged with no query, and its rows have been read already. #}
    {% if not stream.query %}
        {{ return(tidemark._as_extract(stream, batch, in_scope)) }}
    {% endif %}

    {% set logic = window.logic or tidemark._tried_logic(stream, batch.staged) %}
    {% do tidemark._require_inputs_at(stream, window.to) %}
    {% if logic.too_narrow %}
        {% do tidemark._warn(stream.subject, '`on` for ' ~ logic.too_narrow ~ ' does not tell which rows a change '
            ~ 'there affects, so each run works everything out again. Give the columns that it is joined, grouped or '
            ~ 'partitioned by, with the SQL that the model selects for them, as in '
            ~ "on={'day': 'cast(paid_at as date)'}. If it does, the query has no single answer: break the ties in "
            ~ 'its `order by`.') %}
    {% endif %}
    {{ return(tidemark._as_extract(stream, dict(batch, window=dict(window, logic=logic)), in_scope)) }}
{% endmacro %}


{% macro _tried_logic(stream, staged) %}
    {% set query = tidemark._logic_of_query(stream) %}
    {% if query.clock %}
        {% do tidemark._warn(stream.subject, 'its query has `' ~ query.clock ~ '`, so rows can change though no input '
            ~ 'has, and each run works everything out again. To spare that, move it to a view over this model. If it '
            ~ 'only stamps a column, list that under ignore_changes.') %}
    {% endif %}
    {{ return({
        'sql': query.digest,
        'too_narrow': none if query.clock
            else tidemark._input_with_narrow_on(stream, staged, tidemark._inputs(stream), query.stamps),
    }) }}
{% endmacro %}


{#
    A row can leave its scope and still exist, as when an outer join loses its match. And one that seems to have come
    from another scope may repeat a key that is still there. So both are looked for by key, unless their scope is a
    part of that.
#}
{% macro _stage_from_other_scopes(stream, batch, in_scope) %}
    {% set key = tidemark._list(stream.key) %}
    {% set may_move %}
        {%- for scope in batch.window.scopes if not scope.columns | reject('in', stream.key) | list %}
            and not {{ tidemark._is_in_scope(scope) }}
        {%- endfor %}
    {% endset %}
    {% set query %}
        select {{ key }} from {{ in_scope }} as stored
        where not {{ tidemark._is_among(stream.key, batch.staged, 'stored') }} {{ may_move }}
        union
        select {{ key }} from {{ batch.staged }} as staged
        where
            not {{ tidemark._is_among(stream.key, in_scope, 'staged') }} {{ may_move }}
            and {{ tidemark._is_among(
                stream.key, '(select * from ' ~ stream.table ~ ' where not _tidemark_deleted)', 'staged'
            ) }}
    {% endset %}
    {% set moved = tidemark._work_table(stream.relation, 'moved', query, 'Find the keys that have left or come.') %}
    {% if tidemark._value('select count(*) from ' ~ moved, 'Count them.') %}
        {% set rows %}
            select * from (
                {{ tidemark._read(stream) }} and {{ tidemark._is_among(stream.key, moved, 'model_rows') }}
            ) as keyed_rows
            {%- for scope in batch.window.scopes %}
            {{ 'where' if loop.first else 'and' }} not (
                {{ tidemark._is_in_scope(scope) }} and {{ tidemark._is_among(stream.key, batch.staged, 'keyed_rows') }}
            )
            {%- endfor %}
        {% endset %}
        {% do tidemark._execute(
            'insert into ' ~ batch.staged ~ '\n' ~ tidemark._conformed(stream, rows), 'Stage their other rows.'
        ) %}
    {% endif %}
{% endmacro %}


{# Where no lock holds an input still, it may have moved while the model read it. #}
{% macro _require_inputs_at(stream, position) %}
    {% if not tidemark._lock(stream.table) and tidemark._position_of_inputs(tidemark._inputs(stream)) != position %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {% do tidemark._fail(
            stream.subject, 'an input changed while it was read, so nothing was written. Run again.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _rebuild_derivation(stream, state, to_checkpoint) %}
    {% set window = tidemark._whole_derivation(stream, tidemark._inputs(stream)) %}
    {% set staged = tidemark._stage_derivation(stream, tidemark._conformed(stream, tidemark._read(stream)), window) %}
    {{ return(tidemark._publish(
        stream, state, tidemark._judge_as_corrections(stream, state, staged, state.batch), {'outcome': 'rebuilt'}
    )) }}
{% endmacro %}
