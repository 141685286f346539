{#
    What stays of an erased key: a salted digest, by which it is known if it comes again. So does one of the predicate,
    by which a repeated request is known. The table exists only after an erasure, and outlives a reset.
#}
{% macro _erased_columns() %}
    {{ return({'salt': 'text', 'digest': 'text', 'key_columns': 'text'}) }}
{% endmacro %}


{# Each `salt` in use, with the `key` that its digests are of. There are several only if the key has changed. #}
{% macro _salts(stream) %}
    {% set salts = [] %}
    {% for row in (tidemark._rows(
        'select distinct salt, key_columns from ' ~ tidemark._table(stream, 'erased'), 'See how erased keys are known.'
    ) if tidemark._columns_of(tidemark._table(stream, 'erased')) else []) %}
        {% set problems = [] %}
        {% set key = tidemark._named_columns('key', fromjson(row.key_columns), stream.columns, problems) %}
        {% do tidemark._fail(stream.subject, 'keys were erased by ' ~ fromjson(row.key_columns) | join(', ')
            ~ ', which its query no longer returns, so they could come back. Select those columns again, or drop '
            ~ tidemark._table(stream, 'erased') ~ ' to readmit them all.') if problems %}
        {% do salts.append({'salt': row.salt, 'key': key}) %}
    {% endfor %}
    {{ return(salts) }}
{% endmacro %}


{# A condition: the key of `alias` has been erased. None if no key has, or none by the given `salts`. #}
{% macro _is_erased(stream, alias, salts=none) %}
    {% set conditions = [] %}
    {% for salted in (tidemark._salts(stream) if salts is none else salts) %}
        {% do conditions.append('exists (select 1 from ' ~ tidemark._table(stream, 'erased')
            ~ ' as erased where erased.digest = ' ~ tidemark._key_digest(salted.key, alias, salted.salt) ~ ')') %}
    {% endfor %}
    {{ return('(' ~ conditions | join(' or ') ~ ')' if conditions else none) }}
{% endmacro %}


{% macro _was_asked(stream, where) %}
    {% for salted in tidemark._salts(stream) if tidemark._row('select 1 as found from '
        ~ tidemark._table(stream, 'erased') ~ ' where digest = ' ~ tidemark._literal(local_md5(salted.salt ~ where))) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# It stays the same when a column is widened, or a number becomes text. A type may ignore the case of letters. #}
{% macro _key_digest(key, alias, salt='') %}
    {% set parts = [tidemark._literal(salt)] %}
    {% for column in key %}
        {% set text = tidemark._as_text(column, alias) %}
        {% set text = tidemark._without_trailing_zeros(text) if column.kind == 'number'
            else 'lower(' ~ text ~ ')' if column.equality == 'unknown' else text %}
        {% do parts.append(tidemark._sql('md5', text)) %}
    {% endfor %}
    {{ return(tidemark._sql('uncollated', tidemark._sql('md5', parts | join(' || ')))) }}
{% endmacro %}
