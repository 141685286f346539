{% macro duckdb___command_engine() %}
    {{ return({
        'spooled_rows': tidemark._duckdb_spooled_rows,
        'before_bulk_load': tidemark._duckdb_limits_of_load,
        'spare_memory': tidemark._duckdb_limits_of_delivery,
        'temporary_schema': tidemark._duckdb_temporary_schema,
        'sender_lock': tidemark._duckdb_sender_lock,
        'keywords': "select keyword_name as word from duckdb_keywords() where keyword_category <> 'unreserved'",
    }) }}
{% endmacro %}


{% macro _duckdb_spooled_rows(part) %}
    {% if part.format == 'parquet' %}
        {{ return('read_parquet(' ~ tidemark._literal(part.path) ~ ', hive_partitioning = false)') }}
    {% endif %}
    {% set longest = [part.longest_row + 1024, 2 * 1024 * 1024] | max %}
    read_csv(
        {{ tidemark._literal(part.path) }},
        columns = {'line': 'bigint' {%- for _ in part.columns %}, 'value_{{ loop.index }}': 'varchar'{% endfor %}},
        delim = {{ tidemark._literal(part.delimiter) }}, quote = '"', escape = '"', new_line = '\n', header = false,
        {# A line end is never an unquoted field, so with that as the spelling of NULL there are none. #}
        nullstr = {{ "''" if part.has_nulls else 'chr(10)' }}, allow_quoted_nulls = false,
        max_line_size = {{ longest }}, buffer_size = {{ 4 * longest }}, auto_detect = false, hive_partitioning = false
    )
{% endmacro %}


{#
    Left alone, DuckDB keeps what it has written in up to 80% of the machine's memory. The limit lasts until the harness
    closes the database.
#}
{% macro _duckdb_limits_of_load(parts, width) %}
    {# Each thread needs buffers for every column, and for the longest row. #}
    {% set threads = 4 if width <= 100 else 2 if width <= 200 else 1 %}
    {% set longest = parts | map(attribute='longest_row') | max | default(0) %}
    {% set megabytes = [450, 100 + width * 6 // 10] | max + 40 * longest // 1000000 %}
    {{ return(tidemark._duckdb_limits(megabytes, threads) if target.path != ':memory:' else '') }}
{% endmacro %}


{% macro _duckdb_limits_of_delivery(width) %}
    {{ return(tidemark._duckdb_limits(110 + 2 * width, threads=1)) }}
{% endmacro %}


{# A profile's own limit stands. #}
{% macro _duckdb_limits(megabytes, threads) %}
    {% set configured = dict(target.settings or {}, **(target.config_options or {})) %}
    {{ return(
        '' if 'memory_limit' in configured or 'max_memory' in configured
        else "set memory_limit = '" ~ megabytes ~ "MB'; set threads = least(" ~ threads
            ~ ", current_setting('threads'))"
    ) }}
{% endmacro %}


{# In memory, so that it works beside a file that is open only for reading. #}
{% macro _duckdb_temporary_schema(name) %}
    {% do tidemark._execute("attach ':memory:' as " ~ name ~ ' (read_write)') %}
    {{ return({'database': name, 'schema': 'main'}) }}
{% endmacro %}


{% macro _duckdb_sender_lock(name) %}
    {% set database = tidemark._row('select type, path from duckdb_databases() where lower(database_name) = '
        ~ tidemark._literal(target.database | lower)) %}
    {# A lake's path may be an address with a password, so its locks lie in the project. #}
    {% set path = invocation_args_dict.project_dir ~ '/target/ducklake' if database.type == 'ducklake'
        else database.path %}
    {{ return({'is_free': true, 'file': path ~ '.locks/' ~ name if path else none}) }}
{% endmacro %}
