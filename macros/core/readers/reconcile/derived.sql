{#
    A derived stream against its whole query, with each input as it was at the checkpoint. Where one may have changed
    and cannot be put back, a difference is only lag.
#}
{% macro _against_query(stream, state) %}
    {% set query = namespace(sql=stream.query.sql, may_lag=false) %}
    {% set reads = tidemark._plain_query(stream.node, query.sql).calls %}
    {% for id, input in tidemark._inputs(stream).items() %}
        {% set since = tidemark._position_in(state.checkpoint, input) %}
        {% if since is none or since != tidemark._fingerprinted(input).position %}
            {% set rows = input.rows_at(input, since) if input.get('rows_at') else none %}
            {% set is_bare = reads | selectattr('input', 'equalto', id) | selectattr('kind', 'equalto', 'table') %}
            {% if rows and not is_bare | list %}
                {% set query.sql = query.sql
                    | replace(' from ' ~ input.relation ~ ' where ', ' from (' ~ rows ~ ') as followed where ') %}
            {% elif input.get('stream') and not rows %}
                {{ return(tidemark._uncovered(
                    stream, input.name ~ ' has been reset or erased from since the last run'
                )) }}
            {% else %}
                {% set query.may_lag = true %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% set stamps = tidemark._last_derived(stream).logic.get('stamps', []) %}
    {{ return(tidemark._against_rows(
        dict(stream, payload=stream.payload | rejectattr('name', 'in', stamps) | list),
        tidemark._last_consumed(stream),
        '(' ~ tidemark._conformed(stream, query.sql ~ '\n') ~ ') as model_row',
        'true',
        query.may_lag
    )) }}
{% endmacro %}
