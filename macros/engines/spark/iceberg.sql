{# What a run needs of its session, and a claim of the catalog and its tables. #}

{# Once for each node. #}
{% macro _spark_begin() %}
    {% if '_tidemark_fit_session' in tidemark._memory() %}
        {{ return(none) }}
    {% endif %}
    {% set name = tidemark._value('select current_catalog()', 'See where tables are made.') %}
    {% set catalog, settings, excluded = 'spark.sql.catalog.' ~ name, {}, [] %}
    {% for row in tidemark._rows('set', "Read the session's settings.") %}
        {% do settings.update({row.key.removeprefix(catalog): row.value}) if row.key.startswith(catalog) %}
        {% do excluded.append(row.value) if row.key == 'spark.sql.optimizer.excludedRules' %}
    {% endfor %}
    {% do tidemark._spark_require_fit_catalog(name, catalog, settings) %}

    {% set rule = 'org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughUnion' %}
    {% do tidemark._execute(
        'set spark.sql.optimizer.excludedRules=' ~ (excluded + [rule]) | join(','),
        'Spark 3.5 fails with that rule where a select over a union has a correlated subquery.'
    ) if rule not in excluded | join %}
    {% do tidemark._memory().update({'_tidemark_fit_session': true}) %}
{% endmacro %}


{# A catalog's cache would show a run an old ledger, on which it could undo a newer batch. #}
{% macro _spark_require_fit_catalog(name, catalog, settings) %}
    {% if settings.get('') != 'org.apache.iceberg.spark.SparkCatalog' %}
        {% do tidemark._fail(none, "Spark's default catalog, " ~ name ~ ', is not an org.apache.iceberg.spark.'
            ~ 'SparkCatalog, and a stream needs Iceberg tables. Set spark.sql.defaultCatalog to such a catalog.') %}
    {% elif settings.get('.cache-enabled', 'true') | lower != 'false' %}
        {% do tidemark._fail(none, 'the catalog ' ~ name ~ ' caches tables, so a run could miss what another has '
            ~ 'committed. Set ' ~ catalog ~ '.cache-enabled to false.') %}
    {% endif %}
    {% do tidemark._spark_require_serializable(none, settings, catalog) %}
{% endmacro %}


{% macro _spark_require_serializable(subject, settings, prefix) %}
    {% for name, level in settings.items() if name.endswith('.isolation-level') and level | lower != 'serializable' %}
        {% do tidemark._fail(subject, prefix ~ name ~ " is '" ~ level ~ "', under which two runs could both commit "
            ~ 'one batch. Remove that setting.') %}
    {% endfor %}
{% endmacro %}


{% macro _spark_table_properties(stream, role) %}
    {% set subject = stream.subject %}
    {% if config.get('location_root') %}
        {% do tidemark._fail(subject, 'location_root is set, but a stream is several tables. '
            ~ 'Remove that, and give the schema a location.') %}
    {% elif config.get('file_format') not in (none, 'iceberg') %}
        {% do tidemark._fail(subject, "file_format is '" ~ config.get('file_format') ~ "', but a stream needs "
            ~ "Iceberg tables. Set it to 'iceberg'.") %}
    {% endif %}
    {% do tidemark._spark_require_serializable(subject, config.get('tblproperties') or {}, 'the table property ') %}
    {{ return(
        (partition_cols(label=' partitioned by') if config.get('partition_by') else '')
        ~ (clustered_cols(label=' clustered by') if config.get('clustered_by') else '')
        ~ (tblproperties_clause() if config.get('tblproperties') else '')
    ) }}
{% endmacro %}


{# Iceberg has no lengths, no small integers, and no intervals, and no type for a bare NULL. #}
{% macro _spark_storable(columns, table) %}
    {% for column in columns if modules.re.search('(^|[<:,])interval\\b(?!:)', column.type) %}
        {% do tidemark._fail(table.identifier, column.name ~ ' is of type ' ~ column.type ~ ', and Iceberg has no '
            ~ 'intervals. Select a number of seconds or months instead.') %}
    {% endfor %}
    {{ return(tidemark._with_types_replaced(columns, {
        '\\b((var)?char\\(\\d+\\)|void)(?![^<>,])': 'string',
        '\\b(tiny|small)int(?![^<>,])': 'int',
    })) }}
{% endmacro %}
