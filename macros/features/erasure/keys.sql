{# Which keys a person means. Each macro here gives a work table of them. #}

{# `keys` has a value for each key, or a list of values if the key has several columns. #}
{% macro _given_keys(stream, keys) %}
    {% set rows, texts, typed = [], [], [] %}
    {% for key in keys %}
        {% set values = fromjson(key, [key]) if key is string and stream.key | length > 1 else key %}
        {% set values = [values] if values is string or values is mapping or values is not iterable else values %}
        {% do tidemark._typed_values(stream, stream.key, values, 'key') if values | length != stream.key | length %}
        {% set literals = [loop.index] %}
        {% for value in values %}
            {% do literals.append(tidemark._literal(value)) %}
        {% endfor %}
        {% do rows.append('(' ~ literals | join(', ') ~ ')') %}
    {% endfor %}
    {% for column in stream.key %}
        {% do texts.append('_tidemark_text_' ~ loop.index) %}
        {% do typed.append(tidemark._try_cast(texts[-1], column.type) ~ ' as ' ~ column.sql) %}
    {% endfor %}
    {% set listed = tidemark._sql('literal_rows', rows | join(',\n'), '_tidemark_nth, ' ~ texts | join(', ')) %}
    {% set given = tidemark._work_table(
        stream.relation, 'given', 'select _tidemark_nth, ' ~ typed | join(', ') ~ ' from (' ~ listed ~ ') as listed'
    ) %}
    {% do tidemark._refuse_keys(
        stream, keys, given, 'not ' ~ tidemark._none_null(stream.key),
        'its key, ' ~ stream.key | map(attribute='name') | join(', ') ~ ', cannot have the value'
    ) %}
    {{ return(given) }}
{% endmacro %}


{# Fails if `condition` holds for any row of `given`, and names the first of those `keys`. #}
{% macro _refuse_keys(stream, keys, given, condition, complaint) %}
    {% set found = tidemark._row(
        'select min(_tidemark_nth) as nth, count(*) as total from ' ~ given ~ ' as given where ' ~ condition
    ) %}
    {% if found.total %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {% do tidemark._fail(stream.subject, complaint ~ ' ' ~ tojson(keys[found.nth - 1])
            ~ (', nor ' ~ tidemark._count(found.total - 1) ~ ' more of those given' if found.total > 1 else '')
            ~ '. Nothing was changed.') %}
    {% endif %}
{% endmacro %}


{# Those of the given `keys` that are stored. One that was erased before is no error, so a request can be repeated. #}
{% macro _stored_keys(stream, versions, keys) %}
    {% set given = tidemark._given_keys(stream, keys) %}
    {% set stored = tidemark._work_table(stream.relation, 'erased_keys_0', 'select distinct '
        ~ tidemark._list(stream.key) ~ ' from ' ~ versions ~ ' as any_version where '
        ~ tidemark._is_among(stream.key, given, 'any_version')) %}
    {% set is_known = tidemark._is_among(stream.key, stored, 'given') ~ ' or '
        ~ tidemark._was_erased(stream, tidemark._digests_of(stream, given)) %}
    {% do tidemark._refuse_keys(stream, keys, given, 'not (' ~ is_known ~ ')', 'it has never read the key') %}
    {{ return(stored) }}
{% endmacro %}


{# A subquery of each `digest` that the `given` keys would have been erased under; none if nothing has been erased. #}
{% macro _digests_of(stream, given) %}
    {% set queries = [] %}
    {% for salted in tidemark._salts(stream) if not salted.key | reject('in', stream.key) | list %}
        {% do queries.append('select _tidemark_nth, ' ~ tidemark._key_digest(salted.key, 'typed_row', salted.salt)
            ~ ' as digest from ' ~ given ~ ' as typed_row') %}
    {% endfor %}
    {{ return('(' ~ queries | join('\nunion all\n') ~ ')' if queries else none) }}
{% endmacro %}


{# A condition on the given keys. #}
{% macro _was_erased(stream, digests) %}
    {{ return('_tidemark_nth in (select _tidemark_nth from ' ~ digests ~ ' as digests '
        ~ 'where digest in (select digest from ' ~ tidemark._table(stream, 'erased') ~ '))' if digests else 'false') }}
{% endmacro %}


{# The keys of which any version meets the predicate. #}
{% macro _matching_keys(stream, versions, where) %}
    {% do tidemark._require_predicate(stream.subject, versions ~ ' as any_version', where) %}
    {{ return(tidemark._work_table(stream.relation, 'erased_keys_0', 'select distinct ' ~ tidemark._list(stream.key)
        ~ ' from ' ~ versions ~ ' as any_version where ' ~ tidemark._none_null(stream.key)
        ~ ' and (' ~ where ~ '\n)')) }}
{% endmacro %}


{# A write that removes the quarantined rows without a key that meet the predicate. Each is known by all its values. #}
{% macro _removal_of_keyless(stream, place, where, number) %}
    {% set row = tidemark._own_name(place.relation) %}
    {% set columns = place.columns | selectattr('name', 'in', stream.columns | map(attribute='name') | list) | list %}
    {% set selected = [] %}
    {% for column in stream.row if not tidemark._find_column(place.columns, column.name) %}
        {% do selected.append(', ' ~ tidemark._literal(none, column.type) ~ ' as ' ~ column.sql) %}
    {% endfor %}
    {% set digest = tidemark._sql('md5', tidemark._json_object(columns, row)) %}
    {% set is_keyless = 'not ' ~ tidemark._none_null(tidemark._key_in(stream, place), row) %}
    {% set digests = tidemark._work_table(stream.relation, 'keyless_' ~ number, 'select ' ~ digest ~ ' as digest'
        ~ ' from (select *' ~ selected | join ~ ' from ' ~ place.relation ~ ') as ' ~ row
        ~ ' where ' ~ is_keyless ~ ' and (' ~ where ~ '\n)') %}
    {{ return(tidemark._remove(
        place.relation, is_keyless ~ ' and ' ~ digest ~ ' in (select digest from ' ~ digests ~ ')'
    )) }}
{% endmacro %}
