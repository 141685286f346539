{#
    The tables that hold rows of a stream: its own, its snapshots, and those of either that were set aside. Each has its
    `relation` and `columns`, and `is_counted` if the ledger counts its rows.
#}
{% macro _places(stream) %}
    {% set counted, places = [stream.journal.identifier, stream.quarantine.identifier], [] %}
    {% for relation in stream.relations + tidemark._snapshots_of(stream) if relation != stream.ledger %}
        {% for place in tidemark._with_those_aside(relation) %}
            {% do places.append(dict(place, is_counted=place.relation.identifier in counted)) %}
        {% endfor %}
    {% endfor %}
    {{ return(places) }}
{% endmacro %}


{% macro _with_those_aside(relation) %}
    {% set relations, found = [relation] + tidemark._put_aside_as(relation), [] %}
    {% set catalog = tidemark._catalog(relations) %}
    {% for each in relations if each.identifier in catalog %}
        {% do found.append({'relation': each, 'columns': catalog[each.identifier]}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _journals_among(places) %}
    {% set journals = [] %}
    {% for place in places if tidemark._find_column(place.columns, '_tidemark_verdict') %}
        {% do journals.append(place) %}
    {% endfor %}
    {{ return(journals) }}
{% endmacro %}


{# The stream with every column that its journals have, since one that the model has dropped keeps its values there. #}
{% macro _with_past_columns(stream, places) %}
    {% set past, present = [], tidemark._by_name(stream.row) %}
    {% for place in tidemark._journals_among(places) %}
        {% for column in place.columns
            if column.name not in present and column.name not in tidemark._bookkeeping_names() %}
            {% do past.append(column) if not tidemark._find_column(stream.columns + past, column.name) %}
        {% endfor %}
    {% endfor %}
    {{ return(dict(stream, columns=stream.columns + past, row=stream.row + past)) }}
{% endmacro %}


{# The stream's key as a place has it, or none if it is from a time when the model lacked one of those columns. #}
{% macro _key_in(stream, place) %}
    {% set missing = [] %}
    {% set key = tidemark._named_columns('key', stream.key | map(attribute='name') | list, place.columns, missing) %}
    {{ return(none if missing else key) }}
{% endmacro %}


{# A subquery of every version in any of the `places`, in the stream's columns. What one cannot give is NULL. #}
{% macro _versions(stream, places) %}
    {% set queries = [] %}
    {% for place in places if tidemark._key_in(stream, place) %}
        {% set selected, own = [], tidemark._by_name(place.columns) %}
        {% for column in stream.row %}
            {% set given = own.get(column.name) or tidemark._find_column(place.columns, column.name) %}
            {% set value = 'false' if column.name == '_tidemark_deleted' and not given
                else given.sql if given and given.type == column.type
                else tidemark._as_type_of(given, column) if given and column.kind != 'other'
                else tidemark._literal(none, column.type) %}
            {% do selected.append(value ~ ' as ' ~ column.sql) %}
        {% endfor %}
        {% do queries.append('select ' ~ selected | join(', ') ~ ' from ' ~ place.relation) %}
    {% endfor %}
    {{ return('(\n' ~ queries | join('\nunion all\n') ~ '\n)') }}
{% endmacro %}


{% macro _as_type_of(given, column) %}
    {% set text = tidemark._as_text(given) %}
    {{ return(text if column.kind == 'text' else tidemark._try_cast(text, column.type)) }}
{% endmacro %}


{# A write that takes the `keys`, a work table, out of a place. #}
{% macro _removal_of_keys(stream, place, keys) %}
    {% set key, row = tidemark._key_in(stream, place), tidemark._own_name(place.relation) %}
    {{ return(tidemark._remove(
        place.relation,
        tidemark._is_among(key, keys, row) if key == stream.key
        else tidemark._key_digest(key, row) ~ ' in (select ' ~ tidemark._key_digest(stream.key, 'wanted')
            ~ ' from ' ~ keys ~ ' as wanted)'
    )) }}
{% endmacro %}


{# A subquery of every version of the `keys` in `places`. #}
{% macro _versions_of(stream, places, keys) %}
    {{ return('(select * from ' ~ tidemark._versions(stream, places) ~ ' as any_version where '
        ~ tidemark._is_among(stream.key, keys, 'any_version') ~ ')') }}
{% endmacro %}


{% macro _has_rows(place) %}
    {{ return(tidemark._row('select 1 as found from ' ~ place.relation ~ ' limit 1') is not none) }}
{% endmacro %}
