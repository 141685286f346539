{# Forgets that keys were erased. #}
{% macro _readmit(stream, signature, keys, dry_run) %}
    {% set state, given = tidemark._state(stream), tidemark._given_keys(stream, keys) %}
    {% set digests = tidemark._digests_of(stream, given) %}
    {% do tidemark._refuse_keys(
        stream, keys, given, 'not ' ~ tidemark._was_erased(stream, digests), 'it has not erased the key'
    ) %}
    {% set removal = tidemark._remove(
        tidemark._table(stream, 'erased'), 'digest in (select digest from ' ~ digests ~ ' as digests)'
    ) %}
    {% set count = tidemark._count(removal.rows, 'key') %}
    {% do tidemark._commit(stream, state, [
        removal, tidemark._record(stream, state, dict(signature, outcome='readmitted', explanation=count)),
    ]) if not dry_run %}
    {{ return(tidemark._conclude(
        stream,
        ('Dry run: would readmit ' if dry_run else 'READMITTED ') ~ count ~ '. Rows that the source has before the '
            ~ 'checkpoint come back only with --full-refresh.',
        {'keys': removal.rows},
        dry_run
    )) }}
{% endmacro %}
