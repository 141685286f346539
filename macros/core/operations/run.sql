{#
    What a run does under its lock and between the model's hooks: fits the tables to the query `sql`, unless the stream
    is `settled`, and reads on. Returns the `stream`, the ledger rows that it wrote as `batches`, the `state` after
    them, and whether the table `is_new`.
#}
{% macro _run(declared, sql, settled={}) %}
    {% set storage = settled if settled.stream else tidemark._prepare_storage(
        declared, sql, settled.get('returned'), should_full_refresh(), on_retyped=tidemark._outdate_derived_models
    ) %}
    {% set stream = storage.stream %}
    {% set batches = tidemark._rebuild(stream, storage.renewed) if storage.renewed else [] %}

    {# Before the batches, each of which commits: a table is never left without these. #}
    {% do create_indexes(stream.table) if storage.is_new %}
    {% do tidemark._apply_grants(stream) if config.get('grants') %}
    {% do persist_docs(stream.table, model) if config.get('persist_docs') %}

    {% set reads_all = not tidemark._reads_a_sample() %}
    {% do batches.extend(tidemark._at('before_reading', stream, storage.renewed) | sum(start=[])) if reads_all %}

    {% set state = settled.state if settled.state and not batches else tidemark._state(stream) %}
    {% set read = tidemark._in_few_calls(tidemark._consume_audited, stream, state) if reads_all
        else {'state': state, 'batches': []} %}
    {% do tidemark._at('after_run', stream) if reads_all %}
    {{ return({'stream': stream, 'batches': batches + read.batches, 'state': read.state, 'is_new': storage.is_new}) }}
{% endmacro %}


{# The model's stream, once its tables have come from wherever the features find them, such as under an old name. #}
{% macro _arrived_stream(sql) %}
    {% set declared = tidemark._under_logic(tidemark._stream(model, this), sql) %}
    {% do tidemark._at('before_writing', declared) %}
    {% do tidemark._at('before_run', declared) %}
    {{ return(declared) }}
{% endmacro %}
