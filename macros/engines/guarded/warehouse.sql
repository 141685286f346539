{# The entries of the contract that BigQuery and Snowflake share. #}
{% macro _warehouse() %}
    {{ return({
        'is_preview': true,
        'commit': tidemark._guarded_scripts(),
        'alters': ['added'],
        'has_landed_tables': false,
        'has_infinite_times': false,
        'hashes_null_safe_joins': false,
        'repeats_ctes': true,
        'string': tidemark._escaped_string,
        'parsable_time': tidemark._without_z,
        'trimmed': 'trim({0}, {1})',
        'uncollated': "collate({0}, '')",
        'primary_key': '',
        'work_table_name': tidemark._lasting_work_table,
        'can_alter': tidemark._alters_no_type,
        'narrowed': tidemark._narrowed_by_literals,
        'drop_work_tables': tidemark._sweep_work_tables,
    }) }}
{% endmacro %}


{# Two dollar signs would end the block that a script is on Snowflake. #}
{% macro _escaped_string(text) %}
    {% set escaped = text | replace('\\', '\\\\') | replace("'", "\\'") | replace('\n', '\\n') | replace('\r', '\\r') %}
    {{ return("'" ~ escaped | replace('$$', '$\\x24') ~ "'") }}
{% endmacro %}


{% macro _without_z(text, type) %}
    {{ return(text if tidemark._column('', type).kind == 'zoned'
        else 'rtrim(' ~ tidemark._cast(text, 'text') ~ ", 'Z')") }}
{% endmacro %}


{# A time as people spell it, with at most six decimals, and with the minutes of its offset. #}
{% macro _respelled_time(text) %}
    {{ return(tidemark._rewritten(text, [
        ('([.][0-9]{6})[0-9]+', '\\1'),
        ('(:[0-9.]+[+-][0-9][0-9]):?([0-9][0-9])?$', '\\1:\\2'),
        (':$', ':00'),
        ('Z$', '+00:00'),
        ('T', ' '),
    ])) }}
{% endmacro %}


{# It would take a statement for each table, and a stop between two of them would leave the tables unlike. #}
{% macro _alters_no_type(old, new, table) %}
    {{ return(false) }}
{% endmacro %}


{# No later run rests on a work table here, so those of dead runs can always go. #}
{% macro _sweep_work_tables(owner, sweep) %}
    {% do tidemark._drop_lasting_work_tables(owner, true) %}
{% endmacro %}


{# Only constants are sure to spare the blocks of a clustered table. Of very many, the lowest and highest must do. #}
{% macro _narrowed_by_literals(table, column, rows) %}
    {% if not tidemark._clustering([column]) %}
        {{ return(none) }}
    {% endif %}
    {% set most, value = 2000, column.sql %}
    {% set query %}
        select {{ tidemark._as_text(column) }} as spelled, total
        from (
            select {{ value }}, row_number() over (order by {{ value }}) as nth, count(*) over () as total
            from (select distinct {{ value }} from ({{ rows }}) as given where {{ value }} is not null) as sought
        ) as numbered
        where total <= {{ most }} or nth in (1, total)
        order by nth
    {% endset %}
    {% set found, literals = tidemark._rows(query, 'Find the keys to look up.'), [] %}
    {% for row in found %}
        {% do literals.append(tidemark._literal(row.spelled, none if column.kind == 'text' else column.type)) %}
    {% endfor %}
    {% set condition = 'false' if not found
        else value ~ ' between ' ~ literals[0] ~ ' and ' ~ literals[-1]
            if found[0].total > most or literals | join | length > 100000
        else value ~ ' in (' ~ literals | join(', ') ~ ')' %}
    {{ return('(select * from ' ~ table ~ ' where ' ~ condition ~ ')') }}
{% endmacro %}


{# The first columns of a key, as far as a table can be clustered by them. #}
{% macro _clustering(key) %}
    {% for column in key[:4] %}
        {% if column.kind == 'other' or column.equality == 'float' %}
            {{ return(key[:loop.index0]) }}
        {% endif %}
    {% endfor %}
    {{ return(key[:4]) }}
{% endmacro %}


{# What to cluster a stream's table by. The model's own `cluster_by` is for its readers, and so for its own table. #}
{% macro _cluster_keys(stream, role) %}
    {% set given = config.get('cluster_by') if role == 'table' else none %}
    {{ return([given] if given is string else given or tidemark._expressions(tidemark._clustering(stream.key))
        if role != 'quarantine' else []) }}
{% endmacro %}
