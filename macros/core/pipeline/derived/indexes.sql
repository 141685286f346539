{#
    Where the engine needs them, indexes by which a narrow run finds the rows of each scope: in the stream's own table,
    in the input, and in the streams that are joined to it there. Another environment's tables are only read.
#}
{% macro _index_for_proof(stream, inputs, proof) %}
    {% set lookups = [] %}
    {% for call in proof.calls if tidemark._engine().add_indexes %}
        {% for on, joined in zip(call.scopes, call.get('joined', [])) %}
            {% do lookups.append((stream.table, tidemark._named_columns('on', on | list, stream.columns, []))) %}
            {% set reads = [(call.input, on.values() | list)] + joined %}
            {% for id, expressions in reads
                if id in inputs and inputs[id].get('stream') and not tidemark._is_borrowed(inputs[id].stream) %}
                {% set input = inputs[id].stream %}
                {% do lookups.append((input.table, tidemark._named_columns('on', expressions, input.columns, []))) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do tidemark._index_lookups(lookups) %}
{% endmacro %}
