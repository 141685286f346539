{# What a stream learns from the manifest of a table that the command has landed: loads were corrected, or pruned. #}
{% macro _landing() %}
    {{ return({
        'tables': {
            'seen_corrections': {'prefix': '_', 'suffix': '__corrected', 'is_cloned': true, 'outlives_reset': true},
        },
        'steps': {
            'watches': tidemark._possible_manifests,
            'before_reading': tidemark._follow_corrections,
            'find_loss': tidemark._lost_loads,
        },
    }) }}
{% endmacro %}


{% macro _follow_corrections(stream, is_rebuilt) %}
    {% set manifests = tidemark._manifests_with(stream, '_corrected_at') if stream.cursor else [] %}
    {{ return(tidemark._follow_corrected_loads(stream, manifests, is_rebuilt) if manifests else []) }}
{% endmacro %}
