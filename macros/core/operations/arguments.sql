{# Checks of what people pass to operations. #}

{# The ledger fields for who decided, and why. #}
{% macro _signature(stream, by, note) %}
    {% for name, value in {'by': by, 'note': note}.items() if not value or not value | string | trim %}
        {% do tidemark._fail(stream.subject, name ~ ' is blank. '
            ~ 'Each decision is recorded with who took it (by) and why (note).') %}
    {% endfor %}
    {{ return({'decided_by': by | string, 'note': note | string}) }}
{% endmacro %}


{# The relation that `name` means: a model or seed, or [database.]schema.table. It is never run as SQL. #}
{% macro _named_relation(stream, name) %}
    {% set part = '"(?:[^"]|"")+"|[^\\s."\';()]+' %}
    {% set parts = [] %}
    {% if tidemark._full_match('(?:' ~ part ~ ')(?:\\.(?:' ~ part ~ ')){0,2}', name | string) %}
        {% for text in modules.re.findall(part, name | string) %}
            {% do parts.append(text[1:-1] if text.startswith('"') else text | lower) %}
        {% endfor %}
    {% endif %}

    {# With a point in it, a name is SCHEMA.TABLE unless it is a model's version. #}
    {% set nodes = tidemark._nodes_called(name | string, graph.nodes.values() | selectattr('relation_name'))
        | selectattr('name', 'in', [name, (name | string).rpartition('.v')[0]]) | list %}
    {% if nodes | length > 1 %}
        {% do tidemark._fail(stream.subject, tojson(name) ~ ' is the name of several models or seeds. Give one of: '
            ~ nodes | map(attribute='relation_name') | sort | join(', ') ~ '.') %}
    {% endif %}
    {% set implied = [stream.table.database, stream.table.schema][:3 - parts | length] %}
    {% set database, schema, identifier = (implied + (parts or [none]))[-3:] %}
    {% set relation = tidemark._relation_of(
        nodes[0] if nodes else {'database': database, 'schema': schema, 'alias': identifier}
    ) %}
    {% if not parts or not tidemark._columns_of(relation) %}
        {% do tidemark._fail(stream.subject, 'there is no table or view ' ~ tojson(name | string)
            ~ '. Give SCHEMA.TABLE, or the name of a model or seed that has been built.') %}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}


{# Literals for values that a person typed, one for each of `columns`. A time without a zone is UTC. #}
{% macro _typed_values(stream, columns, values, what) %}
    {% if values | length != columns | length %}
        {% do tidemark._fail(stream.subject, 'its ' ~ what ~ ' is ' ~ columns | map(attribute='name') | join(', ')
            ~ ', but ' ~ tojson(values | map('string') | list) ~ ' was given. '
            ~ 'Give one value for each column, in that order.') %}
    {% endif %}

    {% set literals = [] %}
    {% for column, value in zip(columns, values | map('string')) %}
        {% set is_instant = column.kind in ('zoned', 'timestamp') %}
        {% set has_zone = modules.re.search(':\\d\\d(\\.\\d+)? ?(Z|[+-][\\d:]+)$', value) %}
        {% set type = 'zoned' if is_instant and has_zone
            else 'timestamp' if is_instant else column.type %}
        {% set converted = tidemark._try_cast(tidemark._literal(value, tidemark._type('text')), tidemark._type(type)) %}
        {% if tidemark._value('select ' ~ converted ~ ' is null') %}
            {% do tidemark._fail(stream.subject, tojson(value) ~ ' is not a value of ' ~ column.name
                ~ ', which is of type ' ~ column.type ~ '.') %}
        {% endif %}
        {% set literal = tidemark._literal(value, tidemark._type(type)) %}
        {% if is_instant and (column.kind == 'zoned') != (has_zone is not none) %}
            {% set literal = tidemark._without_zone(literal) if has_zone else tidemark._sql('with_zone', literal) %}
        {% endif %}
        {% do literals.append(literal) %}
    {% endfor %}
    {{ return(literals) }}
{% endmacro %}


{#
    A typed position as the ledger would spell it. A list of columns takes a list, or a JSON array. It must say as much
    as the position that it is `replacing`.
#}
{% macro _typed_position(stream, position, replacing=none) %}
    {{ return(stream.positions.typed(stream, position, replacing) if stream.positions.typed
        else tidemark._typed_text(stream, stream.cursor, position, 'cursor')) }}
{% endmacro %}


{% macro _typed_text(stream, columns, given, what) %}
    {% set parts = fromjson(given, [given]) if given is string and columns | length > 1 else given %}
    {% set parts = parts if parts is sequence and parts is not string else [parts] %}
    {% set selected = [] %}
    {% for literal in tidemark._typed_values(stream, columns, parts, what) %}
        {% do selected.append(literal ~ ' as ' ~ columns[loop.index0].sql) %}
    {% endfor %}
    {{ return(tidemark._value(
        'select ' ~ tidemark._position_text(columns) ~ ' from (select ' ~ selected | join(', ') ~ ') as typed_row'
    )) }}
{% endmacro %}


{# Ends an operation: commits unless it is a dry run, says what it did, and returns the same for the harness. #}
{% macro _conclude(stream, summary, facts={}, dry_run=false) %}
    {% do tidemark._drop_work_tables(stream.relation) if dry_run else adapter.commit() %}
    {% do log('tidemark: ' ~ stream.name ~ ': ' ~ summary, info=true) %}
    {{ return(dict(facts, stream=stream.name, summary=summary, dry_run=dry_run)) }}
{% endmacro %}


{% macro _require_own_source(stream, operation) %}
    {% if tidemark._mode_rules(stream.mode).follows %}
        {% do tidemark._fail(stream.subject, 'it is derived, and after the ' ~ operation ~ ' would no longer equal '
            ~ 'its query. Do that to the stream that it follows, or run it with --full-refresh.') %}
    {% endif %}
{% endmacro %}


{# The time that a person gave as `before`, itself or as an age. It is no later than `now`. #}
{% macro _time_before(stream, before, now) %}
    {% set seconds = tidemark._seconds(before) %}
    {% set given = tidemark._later(now, -seconds) if seconds is not none else tidemark._value(
        'select ' ~ tidemark._time_text(
            tidemark._typed_values(stream, [tidemark._column('before', tidemark._type('timestamp'))], [before], '')[0]
        )
    ) %}
    {{ return([given, now] | min) }}
{% endmacro %}
