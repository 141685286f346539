{# Everything built on a stream. `caught_up` with the batch is none where dbt keeps no record that could tell. #}
{% macro _downstream(stream, batch) %}
    {% set caught_up = {stream.node.unique_id: true} %}
    {% set covered = {} %}
    {% for follower in tidemark._followers(stream) %}
        {% do covered.update({follower.name: (follower.batch or 0) >= batch}) %}
    {% endfor %}

    {# The list grows as the loop walks it. #}
    {% set parents, found = [stream.node], [] %}
    {% for parent in parents %}
        {% for node in tidemark._children(parent) if node.unique_id not in caught_up %}
            {% set upstream = caught_up[parent.unique_id] %}
            {% set inherits = node.config.materialized in ('view', 'ephemeral') or upstream is false %}
            {% set name = tidemark._reader_name(node) %}
            {% set answer = covered.get(name, upstream if inherits else none) %}
            {% do caught_up.update({node.unique_id: answer}) %}
            {% do parents.append(node) %}
            {% do found.append({'name': name, 'kind': node.config.materialized, 'caught_up': answer}) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
