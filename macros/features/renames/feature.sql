{# A new name for a stream or its columns, under which it keeps all that it has stored. #}
{% macro _renames() %}
    {% set steps = {'bind': tidemark._with_former_names, 'awaits_run': tidemark._awaits_renaming} %}
    {{ return({
        'settings': {
            'renamed_from': {
                'about': "The model's old name.", 'takes': 'text', 'give': "the model's old name",
                'steps': dict(steps, before_run=tidemark._rename_stream),
            },
            'renamed_columns': {
                'about': 'A mapping from the old names of columns to their new names.',
                'takes': 'texts', 'check': tidemark._are_plain_renames,
                'give': "old names with new ones, none of them both, such as {'qty': 'quantity'}",
                'steps': dict(steps, before_fitting=tidemark._rename_columns),
            },
        },
        'outcomes': {'renamed': {}},
        'steps': {'before_fitting': tidemark._look_for_orphans},
    }) }}
{% endmacro %}


{% macro _are_plain_renames(renames) %}
    {{ return(not renames | reject('string') | list
        and not renames.values() | map('lower') | select('in', renames | map('lower') | list) | list) }}
{% endmacro %}


{% macro _with_former_names(stream) %}
    {% set renames = stream.settings.renamed_columns or {} %}
    {{ return(dict(
        stream,
        former_name=stream.settings.renamed_from,
        former_names=dict(zip(renames.values() | map('lower'), renames))
    )) }}
{% endmacro %}


{% macro _look_for_orphans(stream, query, stored) %}
    {% do tidemark._warn_of_orphans(stream, query.columns) if not stored.values() | select | list %}
    {{ return(stored) }}
{% endmacro %}
