{% macro _outbox(stream) %}
    {% set tables = {} %}
    {% for name in ['subscribers', 'dead_letters', 'queue', 'erasures', 'alerts'] %}
        {% do tables.update({name: tidemark._table(stream, name)}) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}


{% macro _queue_columns() %}
    {{ return({
        'subscriber': 'text', 'ordinal': 'integer', 'batch': 'integer', 'id': 'text', 'event_key': 'text',
        'recorded_at': 'timestamp', 'event': 'text', 'event_length': 'integer',
    }) }}
{% endmacro %}


{#
    The stream's subscribers by name; or only the one `named`. One is lost if the ledger no longer has the batch that it
    had reached, as after a restore: nothing then says what it holds.
#}
{% macro _subscribers(stream, named=none) %}
    {% set table = tidemark._outbox(stream).subscribers %}
    {% if not tidemark._columns_of(table) %}
        {{ return([]) }}
    {% endif %}
    {% set query %}
        select
            subscriber as name, queued_batch, queued, settled, delivered, error,
            {{ tidemark._time_text('delivered_at') }} as delivered_at,
            queued_batch > 0
            {%- if tidemark._columns_of(stream.ledger) %} and not exists (
                select 1 from {{ stream.ledger }} as ledger
                where ledger.batch = subscribers.queued_batch and ledger.recorded_at = subscribers.queued_batch_at
            )
            {%- endif %} as is_lost
        from {{ table }} as subscribers
        where {{ 'true' if named is none else tidemark._of_subscriber(named) }}
        order by subscriber
    {% endset %}
    {{ return(tidemark._rows(query)) }}
{% endmacro %}


{% macro _of_subscriber(name, alias=none) %}
    {{ return((alias ~ '.' if alias else '') ~ 'subscriber = ' ~ tidemark._literal(name)) }}
{% endmacro %}


{# `values` maps columns to SQL. #}
{% macro _update_subscriber(stream, name, values) %}
    {% set update %}
        update {{ tidemark._outbox(stream).subscribers }}
        set {{ values.items() | map('join', ' = ') | join(', ') }}
        where {{ tidemark._of_subscriber(name) }}
    {% endset %}
    {% do tidemark._execute(update) %}
{% endmacro %}


{% macro _queued_between(name, after, up_to) %}
    {{ return(tidemark._of_subscriber(name) ~ ' and ordinal > ' ~ after ~ ' and ordinal <= ' ~ up_to) }}
{% endmacro %}


{# Says that the queries of this transaction join about so many rows of a journal. #}
{% macro _plan_for(rows) %}
    {% do tidemark._execute(tidemark._sql('plan_for_many_rows')) if rows > 1000 %}
{% endmacro %}
