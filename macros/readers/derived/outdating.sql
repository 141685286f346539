{# Stored values have changed outside any batch, so each derived model works out all its groups on its next run. #}
{% macro _outdate_derived_models(stream) %}
    {% for node in tidemark._children(stream.node) if node.resource_type == 'model' and tidemark._is_follower(node) %}
        {% set progress = tidemark._progress_table(tidemark._relation_of(node)) %}
        {% do tidemark._execute(
            'delete from ' ~ progress ~ ' where stream = ' ~ tidemark._literal(stream.node.unique_id),
            'Have a derived model start over.'
        ) if tidemark._columns_of(progress) %}
    {% endfor %}
{% endmacro %}
