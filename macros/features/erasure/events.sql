{#
    The `tables` that hold a stream's events, and a work table of the erased `keys` as events spell them. An event may
    be from before the key was migrated or renamed. It is found by that key, and subscribers are told of that one too.
#}
{% macro _erased_events(stream, keys, rows, number) %}
    {% set outbox, tables, waiting = tidemark._outbox(stream), [], [] %}
    {% set queries = ['select ' ~ tidemark._key_json(stream, 'wanted') ~ ' as event_key from ' ~ keys ~ ' as wanted'] %}
    {% for table in [outbox.queue, outbox.dead_letters] if tidemark._columns_of(table) %}
        {% do tables.append(table) %}
        {% do waiting.append('select event_key from ' ~ table) %}
    {% endfor %}
    {% for key in (tidemark._keys_ever(stream) if tables else []) %}
        {% set json = tidemark._key_json({'key': key}, 'gone') %}
        {% do queries.append('select ' ~ json ~ ' from ' ~ rows ~ ' as gone where ' ~ json
            ~ ' in (' ~ waiting | join(' union all ') ~ ')') %}
    {% endfor %}
    {{ return({
        'tables': tables,
        'keys': tidemark._work_table(stream.relation, 'event_keys_' ~ number, queries | join('\nunion distinct\n')),
    }) }}
{% endmacro %}


{# Each key that the stream has had, also before a reset. Its columns have their `name` of then, and today's `sql`. #}
{% macro _keys_ever(stream) %}
    {% set named, keys = [], [] %}
    {% for ledger in tidemark._put_aside_as(stream.ledger) | sort(attribute='identifier') + [stream.ledger] %}
        {% for row in tidemark._ledger_rows(dict(stream, ledger=ledger), "outcome = 'renamed' or batch in "
            ~ '(select min(batch) from ' ~ ledger ~ ' group by _layout)') if row['_layout'] %}
            {% set renames = fromjson(row['_truncates']) if (row.outcome, row.reason) == ('renamed', 'columns')
                else {} %}
            {% for part in named | sum(start=[]) %}
                {% do tidemark._follow_rename(part, renames) %}
            {% endfor %}
            {% do named.append([]) %}
            {% for name in fromjson(row['_layout']).unique_key %}
                {% do named[-1].append({'now': name}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}

    {% for parts in named %}
        {% set key = [] %}
        {% for part in parts %}
            {# A rename just after a reset is in no ledger. #}
            {% do tidemark._follow_rename(part, stream.settings.renamed_columns or {})
                if not tidemark._find_column(stream.columns, part.now) %}
            {% set column = tidemark._find_column(stream.columns, part.now) %}
            {% do key.append(dict(column, name=part.get('then', column.name))) if column %}
        {% endfor %}
        {% do keys.append(key) if key | length == parts | length and key not in keys %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}


{% macro _follow_rename(part, renames) %}
    {% for old, new in renames.items() | list if old | lower == part.now | lower %}
        {% do part.update({'then': part.get('then', old), 'now': new}) %}
    {% endfor %}
{% endmacro %}
