{# The arguments of tidemark.debezium, checked, and the names of the columns that `events` has. #}
{% macro _debezium_feed(events, key, columns, position, value, table, connector, partition, window) %}
    {% set subject = 'model ' ~ model.name %}
    {% set key = tidemark._one_or_many(key) %}
    {% set has_types = columns is mapping and not columns.values() | reject('string') | list %}
    {% if not has_types or not key or key | reject('in', columns) | list %}
        {% do tidemark._fail(subject, "debezium needs columns, such as {'id': 'integer', 'name': 'text'}, "
            ~ "and a key from among them.") %}
    {% endif %}
    {% set typed = [] %}
    {% for name, type in columns.items() %}
        {% set type = tidemark._type('zoned') if type | lower == 'timestamptz' else type %}
        {% do typed.append(tidemark._column(name, type)) %}
    {% endfor %}
    {% if connector is not none and connector not in tidemark._debezium_orders() | list %}
        {% do tidemark._fail(subject, "debezium's connector is " ~ tojson(connector) ~ '. Give one of '
            ~ tidemark._debezium_orders() | join(', ') ~ ', or leave it out to go by the order of arrival.') %}
    {% endif %}

    {% set settings = tidemark._given_settings(model) if execute and model.config else {} %}
    {% set position, partition = tidemark._one_or_many(position), tidemark._one_or_many(partition) %}
    {% set unquoted = (partition + position) | map('trim', tidemark._engine().quote) | list if execute else [] %}

    {# A unit test puts a CTE in place of the table. #}
    {% set is_table = execute and events is not string and not events.is_cte %}
    {% set found = tidemark._columns_of(events) if is_table and (partition or not value) else [] %}
    {% set landed = [value] if value else found | map(attribute='name') | reject('in', unquoted) | list if found
        else ['op', 'before', 'after', 'source'] %}
    {% if landed and not value and 'op' not in landed and 'payload' not in landed %}
        {% do tidemark._fail(subject, events ~ ' has no column op or payload, so it does not hold Debezium events '
            ~ "as they land. If one column has each whole event, name it with value='...'. "
            ~ 'Columns: ' ~ landed | join(', ') ~ '.') %}
    {% endif %}

    {% if connector and settings and not settings.get('version') %}
        {% do tidemark._fail(subject, "debezium is given a connector, but the stream has no version. "
            ~ "Set version to '_version'.") %}
    {% endif %}
    {% set offset, key_names = tidemark._find_column(found, position[0]) if position | length == 1 else none, [] %}
    {% for name in key %}
        {% do key_names.append('_key_' ~ loop.index) %}
    {% endfor %}
    {% set unavailable = settings.get('unavailable') or '__debezium_unavailable_value' %}
    {{ return({
        'events': events,
        'connector': connector,
        'position': position,
        'partition': partition,
        'place': partition + position,
        'window': window,
        'has_offsets': offset and offset.kind == 'integer',
        'truncates': settings.get('truncates') if settings.get('truncates') is string else none,
        'columns': typed,
        'key': typed | selectattr('name', 'in', key) | list,
        'key_names': key_names,
        'landed': landed,
        'whole': value or ('payload' if 'payload' in landed else none),
        'table': table,
        'unavailable': unavailable,
        'unsent': tidemark._debezium_unsent_spellings(unavailable | string),
        'would_store_unavailable': settings and not settings.get('unavailable'),
    }) }}
{% endmacro %}
