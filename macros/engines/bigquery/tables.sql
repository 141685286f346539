{# Under a dataset's own collation, two keys that differ in case would be one. #}
{% macro _bigquery_table_properties(stream, role) %}
    {% set partitioning = adapter.parse_partition_by(config.get('partition_by')) if role == 'table' else none %}
    {% for name in ['require_partition_filter', 'partition_expiration_days', 'hours_to_expiration']
        if config.get(name) %}
        {% do tidemark._fail(stream.subject, name ~ ' is set, but a stream must be able to find each key that it has '
            ~ 'stored. Remove that setting.', needs='engine') %}
    {% endfor %}
    {% do tidemark._fail(stream.subject, 'it is partitioned by ingestion time, which a stream does not write. '
        ~ 'Partition it by a column.', needs='engine') if partitioning and partitioning.time_ingestion_partitioning %}
    {% for column in stream.identity + stream.place if column.equality == 'float' %}
        {% do tidemark._fail(stream.subject, column.name ~ ' is a FLOAT64, which BigQuery cannot divide rows by. As a '
            ~ 'key, version or cursor, cast it to an integer or a NUMERIC.', needs='engine') %}
    {% endfor %}

    {% set key_name = config.get('kms_key_name') %}
    {{ return([
        "\ndefault collate ''",
        partition_by(partitioning) | trim,
        cluster_by(tidemark._cluster_keys(stream, role) or none) | trim,
        'options (kms_key_name = ' ~ tidemark._literal(key_name) ~ ')' if key_name else '',
    ] | select | join('\n')) }}
{% endmacro %}


{% macro _bigquery_create_like(table, original) %}
    {% do tidemark._execute('create table ' ~ table ~ ' like ' ~ original, 'Give it the same clustering.') %}
    {{ return(true) }}
{% endmacro %}


{% macro _bigquery_require_renamable(stream, names) %}
    {% set clustered = config.get('cluster_by') or [] %}
    {% set fixed = stream.settings.unique_key[:4] + ([clustered] if clustered is string else clustered)
        + [(config.get('partition_by') or {}).get('field', '')] %}
    {% for name in names if name | lower in fixed | map('lower') | list %}
        {% do tidemark._fail(stream.subject, 'renamed_columns gives a column the name ' ~ name ~ ', but BigQuery '
            ~ 'cannot rename one by which a table is clustered or partitioned, as it is by its key. Keep the old name '
            ~ 'here, and give the new one in a view.', needs='engine') %}
    {% endfor %}
{% endmacro %}
