{# What differs for a table in a DuckLake. One profile may reach both a lake and a file, so each asks by relation. #}

{% macro _is_in_ducklake(relation) %}
    {# The profile's own file is none. Anything else may have been attached as one, by a hook too. #}
    {% set path = target.path or '' %}
    {% set is_own_file = ':' not in path and path.split('/')[-1] == relation.database ~ '.duckdb' %}
    {{ return(not is_own_file and relation.database | lower in tidemark._attached_lakes()) }}
{% endmacro %}


{% macro _attached_lakes() %}
    {% set memory = tidemark._memory() %}
    {% if '_tidemark_lakes' not in memory %}
        {% do memory.update({'_tidemark_lakes': tidemark._rows(
            "select lower(database_name) as name from duckdb_databases() where type = 'ducklake'",
            'See which databases are DuckLakes.'
        ) | map(attribute='name') | list}) %}
    {% endif %}
    {{ return(memory['_tidemark_lakes']) }}
{% endmacro %}


{# A copy on which `tidemark plan` works keeps to the rules of the database that it came from. #}
{% macro _has_types_of_ducklake(relation) %}
    {% set original = model and model.config and model.config.get('_tidemark_copied_from') %}
    {{ return(tidemark._is_in_ducklake({'database': original} if original else relation)) }}
{% endmacro %}


{#
    A file needs no lock: it admits one process, in which the ledger's key fails the second of two writers. A lake has
    no keys, and commits any two inserts; but of two transactions that update one row it fails the second. A reader
    sees one snapshot without a lock.
#}
{% macro _duckdb_lock(name, shared, relation) %}
    {{ return(tidemark._lock_in_lake(relation) if not shared and tidemark._is_in_ducklake(relation) else '') }}
{% endmacro %}


{% macro _lock_in_lake(relation) %}
    {% set lock = tidemark._beside(relation, '__lock', prefix='_') %}
    {{ return([
        'create schema if not exists ' ~ lock.without_identifier(),
        'create table if not exists ' ~ lock ~ ' (turn bigint)',
        'insert into ' ~ lock ~ ' select 0 where not exists (select 1 from ' ~ lock ~ ')',
        'update ' ~ lock ~ ' set turn = turn + 1 where true',
    ] | join(';\n')) }}
{% endmacro %}


{% macro _duckdb_primary_key(column, relation) %}
    {{ return('' if tidemark._is_in_ducklake(relation) else ', primary key (' ~ column ~ ')') }}
{% endmacro %}


{#
    A lake's Parquet files would round a 128-bit integer and an interval, and drop a time's zone, without an error.
    Writing a time_ns ends the process.
#}
{% macro _duckdb_storable(columns, relation) %}
    {{ return(tidemark._storable_in_lake(columns, relation)
        if tidemark._has_types_of_ducklake(relation) else columns) }}
{% endmacro %}


{% macro _storable_in_lake(columns, relation) %}
    {% set stored, problems = [], [] %}
    {% for column in columns %}
        {% set type = 'DECIMAL(38,0)' if column.type in ('HUGEINT', 'UHUGEINT')
            else 'VARCHAR' if tidemark._full_match('(?s)ENUM\\(.*\\)', column.type) else column.type %}
        {% set inexact = modules.re.search('\\b(U?HUGEINT|INTERVAL|TIME WITH TIME ZONE|TIME_NS)(?:$|[,)\\[])', type) %}
        {% do problems.append(column.name ~ ' is of type ' ~ type ~ ', and DuckLake does not keep every '
            ~ inexact.group(1) ~ ' exactly. Cast it to a decimal or to text.') if inexact %}
        {% do stored.append(column if type == column.type else tidemark._retyped(column, type)) %}
    {% endfor %}
    {% do tidemark._fail_on(relation.identifier, problems) %}
    {{ return(stored) }}
{% endmacro %}


{# A lake only widens a column. #}
{% macro _duckdb_can_alter(old, new, relation) %}
    {{ return(tidemark._holds(new, old) or not tidemark._has_types_of_ducklake(relation)) }}
{% endmacro %}


{# A lake's earlier snapshots keep every deleted row, and so does a file until it is rewritten. #}
{% macro _duckdb_purge(table) %}
    {% if not tidemark._is_in_ducklake(table) %}
        {{ return("attach 'purged.duckdb'; copy from database " ~ target.database ~ ' to purged; -- Use that file.') }}
    {% endif %}
    {% set lake = tidemark._literal(table.database) %}
    {{ return([
        'call ducklake_flush_inlined_data(' ~ lake ~ ');',
        'call ducklake_rewrite_data_files(' ~ lake ~ ', delete_threshold => 0);',
        'call ducklake_expire_snapshots(' ~ lake ~ ', older_than => now()); -- Ends time travel in the whole lake.',
        'call ducklake_cleanup_old_files(' ~ lake ~ ', cleanup_all => true);',
    ] | join('\n')) }}
{% endmacro %}


{# The catalog holds small writes and the range of each column. Deleting them there only frees their space. #}
{% macro _duckdb_unpurged(table) %}
    {{ return('the catalog of the DuckLake ' ~ table.database ~ ', which keeps erased values until it is rewritten: '
        ~ 'after the purge, copy it to a new file or, on PostgreSQL, run `vacuum full` in it'
        if tidemark._is_in_ducklake(table) else '') }}
{% endmacro %}
