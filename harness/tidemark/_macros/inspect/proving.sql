{# A model's plain query, and the name by which people know it and each of its inputs. #}
{% macro _query_to_prove(id, sql) %}
    {% set node, names = graph.nodes[id], {} %}
    {% for each in [node] + tidemark._parents(node) %}
        {% do names.update({
            each.unique_id: each.source_name ~ '.' ~ each.name if each.source_name else tidemark._reader_name(each),
        }) %}
    {% endfor %}
    {{ return(dict(tidemark._plain_query(node, sql), names=names)) }}
{% endmacro %}


{% macro _try_proof(id, query, proof) %}
    {{ return(tidemark._usable_proof(graph.nodes[id], query, proof)) }}
{% endmacro %}
