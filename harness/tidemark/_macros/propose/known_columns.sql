{# Column names that say what they are for, the most telling first. #}
{% macro _known_columns() %}
    {{ return({
        'arrival': [
            '_fivetran_synced', '_airbyte_extracted_at', '_airbyte_emitted_at', '_sdc_batched_at', '_sdc_received_at',
            '_peerdb_synced_at', '_commit_version', 'ar_h_change_seq', 'seq', 'change_seq', 'change_id',
            'sequence_number', 'sequence', '_loaded_at', 'loaded_at', '_ingested_at', 'ingested_at', 'synced_at',
        ],
        'log_position': [
            '_ab_cdc_cursor', '_ab_cdc_lsn', '_sdc_lsn', '_sdc_sequence', '_peerdb_version', '__lsn', '__source_lsn',
            'source_lsn', 'lsn',
        ],
        'partition': [
            'kafka_partition', '_kafka_partition', '__kafka_partition', 'kafkapartition', '_partition', '__partition',
            '_partition_id', 'partition', 'partition_id', 'part',
        ],
        'offset': [
            'kafka_offset', '_kafka_offset', '__kafka_offset', 'kafkaoffset', '_offset', '__offset',
            '_partition_offset', 'offset', 'partition_offset', 'offs',
        ],
        'topic': ['kafka_topic', '_kafka_topic', '__kafka_topic', 'kafkatopic', '_topic', '__topic', 'topic'],
        'counter': ['version', 'row_version', 'revision'],
        'changed_at': [
            '_ab_cdc_updated_at', '__source_ts_ms', 'updated_at', 'modified_at', 'changed_at', 'last_updated_at',
            'last_modified_at', 'last_updated', 'last_modified', 'last_update', 'updated', 'modified', 'updatedat',
            'systemmodstamp',
        ],
        'extract': ['extract_id', 'snapshot_id', 'extract_date', 'snapshot_date', 'export_date', 'as_of_date'],
        'operation': ['__op', '_op', 'op', '_change_type', 'change_type', 'operation'],
        'deleted_flag': [
            '_fivetran_deleted', '_peerdb_is_deleted', '__deleted', '_deleted', 'is_deleted', 'isdeleted', 'deleted',
        ],
        'deleted_at': ['_ab_cdc_deleted_at', '_sdc_deleted_at', 'deleted_at'],
    }) }}
{% endmacro %}


{# Whether a loader wrote this column, so that it differs each time the same row is loaded. #}
{% macro _is_loader_column(column) %}
    {% set known, name = tidemark._known_columns(), column.name | lower %}
    {{ return(
        name in known.arrival + known.log_position + known.extract
        or name.startswith(('_airbyte_', '_ab_cdc_', '_fivetran_', '_sdc_', '_peerdb_', '_dlt_', '_commit_', '__'))
        or name.lstrip('_').startswith('kafka_')
    ) }}
{% endmacro %}


{% macro _columns_known_as(profile, role) %}
    {% set found = [] %}
    {% for name in tidemark._known_columns()[role] %}
        {% do found.extend([tidemark._find_column(profile.columns, name)] | select) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# The first column known for one of `roles` that can put rows in order. The cautions explain those passed over. #}
{% macro _ordering_column(profile, roles) %}
    {% for role in roles %}
        {% for column in tidemark._columns_known_as(profile, role) %}
            {# AWS DMS writes its sequence as digits of one width. #}
            {% set has_order = column.is_time or column.kind in ('integer', 'number') or column.type == 'pg_lsn'
                or column.name | lower == 'ar_h_change_seq' %}
            {% if has_order and column.filled == profile.row_count %}
                {{ return(dict(column, role=role)) }}
            {% endif %}
            {% do profile.cautions.append(column.name ~ ' was not used to order rows: '
                ~ ('it is empty in ' ~ tidemark._count(profile.row_count - column.filled, 'row') if has_order
                else 'it is neither a number nor a time') ~ '.') %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# How deletes are marked: the `column`, and a `condition` for a delete. The row before an update counts as one. #}
{% macro _delete_marker(profile) %}
    {% set others = "('c', 'i', 'u', 'r', 'create', 'insert', 'update', 'upsert', 'read', 'update_postimage')" %}
    {% for column in tidemark._columns_known_as(profile, 'operation') if column.kind == 'text' and column.filled %}
        {% set operation = 'lower(' ~ column.spelled ~ ')' %}
        {% set has_preimages = column.name | lower == '_change_type' %}
        {% set deletes = "('d', 'delete', 'update_preimage')" if has_preimages else "('d', 'delete')" %}
        {% if not tidemark._value('select count(*) from ' ~ profile.sample ~ ' where ' ~ operation ~ " <> '' and "
            ~ operation ~ ' not in ' ~ deletes ~ ' and ' ~ operation ~ ' not in ' ~ others) %}
            {{ return({
                'column': column,
                'condition': operation ~ ' in ' ~ deletes,
                'has_preimages': has_preimages,
                'is_operation': true,
            }) }}
        {% endif %}
    {% endfor %}

    {% for column in tidemark._columns_known_as(profile, 'deleted_flag') %}
        {% set condition = 'lower(' ~ tidemark._cast(column.spelled, 'text') ~ ") in ('true', 't', 'yes', 'y', '1')" %}
        {{ return({'column': column, 'condition': condition, 'is_flag': column.kind == 'boolean'}) }}
    {% endfor %}
    {% for column in tidemark._columns_known_as(profile, 'deleted_at') %}
        {% set condition = column.spelled ~ (" <> ''" if column.is_stored_as_text else ' is not null') %}
        {{ return({'column': column, 'condition': condition}) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
