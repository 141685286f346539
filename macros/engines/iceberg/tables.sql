{# The entries of the contract that follow from keeping tables in Iceberg, whichever engine writes them. #}
{% macro _iceberg() %}
    {{ return({
        'commit': tidemark._claims(),
        'longest_name': 128,
        'alters': ['added', 'removed', 'widened', 'retyped'],
        'has_infinite_times': false,
        'primary_key': '',
        'update_from': 'merge into {0} as target\nusing {1} as source on {3}\nwhen matched then update set {2}',
        'can_alter': tidemark._is_iceberg_promotion,
        'work_table_name': tidemark._lasting_work_table,
        'drop_work_tables': tidemark._drop_lasting_work_tables,
    }) }}
{% endmacro %}


{% macro _is_iceberg_promotion(old, new, table) %}
    {% set scales = modules.re.findall('decimal\\(\\d+, ?(\\d+)\\)', old.standard ~ new.standard) %}
    {{ return(
        (old.standard, new.standard) in [('integer', 'bigint'), ('real', 'double')]
        or (scales | length == 2 and scales[0] == scales[1] and tidemark._holds(new, old))
    ) }}
{% endmacro %}
