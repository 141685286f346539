{# What the model gives in the window's scopes is an extract of them. #}
{% macro _stage_derivation(stream, rows, window) %}
    {% set batch = tidemark._batch(stream, rows, window) %}
    {% set in_scope = stream.table if window.scopes is none else tidemark._keys_in_scope(stream, window.scopes) %}
    {% if window.scopes %}
        {% do tidemark._stage_what_has_left(stream, batch, in_scope) %}
    {% endif %}
    {# Only a held batch is staged with no query, and its rows have been read already. #}
    {% do tidemark._require_inputs_at(stream, window.to) if stream.query %}
    {{ return(tidemark._as_extract(stream, batch, in_scope)) }}
{% endmacro %}


{#
    A row can leave its scope and still exist, as when an outer join loses its match. So before a key is taken for
    gone it is looked for by itself, unless its scope is part of the key.
#}
{% macro _stage_what_has_left(stream, batch, in_scope) %}
    {% set query %}
        select * from {{ in_scope }} as stored
        where not {{ tidemark._is_among(stream.key, batch.staged, 'stored') }}
        {%- for scope in batch.window.scopes if not scope.columns | reject('in', stream.key) | list %}
            and not {{ tidemark._is_in_scope(scope) }}
        {%- endfor %}
    {% endset %}
    {% set missed = tidemark._work_table(stream.relation, 'missed', query, 'Find the keys that have left.') %}
    {% if tidemark._value('select count(*) from ' ~ missed, 'Count them.') %}
        {% set rows = tidemark._read(stream) ~ ' and ' ~ tidemark._is_among(stream.key, missed, 'model_rows') %}
        {% do tidemark._execute(
            'insert into ' ~ batch.staged ~ '\n' ~ tidemark._conformed(stream, rows), 'Stage those that still exist.'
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


{% macro _rebuild_derivation(stream, state) %}
    {% set window = tidemark._whole_derivation(stream, tidemark._inputs(stream)) %}
    {% set staged = tidemark._stage_derivation(stream, tidemark._conformed(stream, tidemark._read(stream)), window) %}
    {{ return(tidemark._publish(
        stream, state, tidemark._judge_as_corrections(stream, state, staged, state.batch), {'outcome': 'rebuilt'}
    )) }}
{% endmacro %}
