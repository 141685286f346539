{# Stored values have changed outside any batch, so each derived model works out all its groups on its next run. #}
{% macro _outdate_derived_models(stream) %}
    {% for node in tidemark._readers(stream.node) if tidemark._is_derived(node) %}
        {% do tidemark._outdate_derived_stream(tidemark._stream(node, tidemark._relation_of(node)), stream) %}
    {% endfor %}
    {% for node in tidemark._children(stream.node) if node.resource_type == 'model' and tidemark._is_follower(node) %}
        {% set progress = tidemark._progress_table(tidemark._relation_of(node)) %}
        {% do tidemark._execute(
            'delete from ' ~ progress ~ ' where stream = ' ~ tidemark._literal(stream.node.unique_id),
            'Have a derived model start over.'
        ) if tidemark._columns_of(progress) %}
    {% endfor %}
{% endmacro %}


{# It loses its checkpoint. It is not opened, since its model may have changed with its input's. #}
{% macro _outdate_derived_stream(derived, input) %}
    {% do tidemark._lock(derived.table) %}
    {% do tidemark._at('before_writing', derived) %}
    {% set stored = tidemark._stored(derived) %}
    {% if stored.ledger and tidemark._stored_layout(derived) %}
        {% do tidemark._finish_commit(derived, stored) %}
        {% set as_stored, state = dict(derived, layout=tidemark._stored_layout(derived)), tidemark._state(derived) %}
        {% do tidemark._commit(as_stored, state, [
            tidemark._starting_over(as_stored, state, 'stored values of ' ~ input.name ~ ' were converted'),
        ]) %}
    {% endif %}
{% endmacro %}
