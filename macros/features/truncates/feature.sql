{# Rows of a log that empty the table. #}
{% macro _truncates() %}
    {{ return({
        'settings': {'truncates': {
            'about': 'A boolean column that is true for a row that empties the table.',
            'takes': 'column', 'judges': true,
            'not_in': {'extracts': 'a key that is absent is deleted', 'derived': 'a key that is absent is deleted'},
            'steps': {
                'bind': tidemark._with_truncate_flag,
                'before_fitting': tidemark._with_room_for_truncates,
                'before_judging': tidemark._with_truncates_apart,
                'after_judging': tidemark._with_truncated_keys,
                'is_implied': tidemark._is_standing_truncate,
                'leaves_no_entry': tidemark._is_recorded_truncate,
                'rows_outside_journal': tidemark._truncates_brought_by,
                'withdraw_batch': tidemark._withdrawal_with_truncates,
                'after_withdrawing': tidemark._with_uncovered_keys_truncated,
                'expected_rows': tidemark._without_truncated_rows,
            },
        }},
        'ledger_columns': {'_truncates': 'text'},
        'holds': {'reloaded': {
            'decisions': tidemark._decisions_for_reload,
            'accept': tidemark._accept_reload,
            'effects': {
                'accept': 'takes the rows after the truncate for a reload, publishes the batch with them live, '
                    ~ 'as a resync,',
                'partial': 'takes the rows after the truncate for late ones, publishes the batch with them deleted,',
            },
        }},
    }) }}
{% endmacro %}


{# A run reads the ledger's truncates before its first write would add their column. #}
{% macro _with_room_for_truncates(stream, query, stored) %}
    {% do tidemark._complete_ledger(stream)
        if stored.ledger and not tidemark._find_column(stored.ledger, '_truncates') %}
    {{ return(stored) }}
{% endmacro %}


{# A truncate is a delete that needs no key. #}
{% macro _with_truncate_flag(stream) %}
    {% if not (stream.truncates and stream.version) %}
        {{ return(stream) }}
    {% endif %}
    {% set required = dict(stream.required) %}
    {% for column in stream.identity + stream.home if column not in tidemark._truncate_identity(stream) %}
        {% do required.update({
            column.name: column.sql ~ ' is null and not coalesce(' ~ stream.truncates.sql ~ ', false)',
        }) %}
    {% endfor %}
    {{ return(dict(
        stream,
        flags=stream.flags + [stream.truncates],
        required=required,
        problems=stream.problems + tidemark._problems_of_truncates(stream)
    )) }}
{% endmacro %}


{% macro _problems_of_truncates(stream) %}
    {% set column, problems = stream.truncates, [] %}
    {% if column.kind != 'boolean' %}
        {% do problems.append("truncates is '" ~ column.name ~ "', of type " ~ column.type
            ~ ". Select a boolean, such as op = 'T'.") %}
    {% elif column in stream.identity + stream.flags %}
        {% do problems.append("truncates is '" ~ column.name
            ~ "', which is also the key, version or deleted flag. Give it a column of its own.") %}
    {% endif %}
    {% if stream.partition | reject('in', stream.key) | list and not stream.settings.version %}
        {% do problems.append('truncates and partition are set, but version is not, so nothing says which rows of '
            ~ 'other partitions came before a truncate. Set version to an order that they all share.') %}
    {% endif %}
    {% for shared in stream.version if shared in stream.key %}
        {% do problems.append("truncates is set, but the version has the key's column '" ~ shared.name
            ~ "', which a truncate lacks. Set version to columns outside the key.") %}
    {% endfor %}
    {{ return(problems) }}
{% endmacro %}
