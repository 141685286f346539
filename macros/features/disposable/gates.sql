{# Two gates tell that the source no longer goes on from the checkpoint. They stay on, and start the stream over. #}
{% macro _with_gates_open(stream) %}
    {{ return(tidemark._without_gates(stream, but=['gap', 'rewound'])) }}
{% endmacro %}


{% macro _without_gates(stream, but=[]) %}
    {% set gates = dict(stream.settings.gates) %}
    {% for name in tidemark._gates() if name not in but %}
        {% do gates.update({name: false}) %}
    {% endfor %}
    {{ return(dict(stream, settings=dict(stream.settings, gates=gates, contiguous=false))) }}
{% endmacro %}
