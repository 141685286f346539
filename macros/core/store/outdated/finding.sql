{#
    Whether a commit leaves live rows that are known to be out of date. Each ledger row carries the answer:
      _outdated       how many and why, in sentences that end with the cure; or NULL
      _outdated_at    when something new was last found
      _doubts         as JSON, what the next commit starts from: whether anything `is_open`, the batch `from` which
                      on to look, how many `rows` are out of date, and the deletes that are `withheld`, by scope
#}

{# Those fields as they are after `writes`, whose rows must be readable before any is carried out. #}
{% macro _outdated_fields(stream, state, writes) %}
    {% set records = writes | selectattr('kind', 'equalto', 'record') | list %}
    {% set record = tidemark._first(records | selectattr('judged')) or records[0] %}
    {% set batch, number, earlier = record.judged or {}, record.row.batch, state.doubts %}

    {% set find = tidemark._outdated_by_log if stream.version else tidemark._outdated_by_extracts %}
    {% set causes = tidemark._rows(
        'with ledger_after as (' ~ tidemark._ledger_after(stream, records) ~ ')\n'
            ~ find(tidemark._after_writes(stream, writes), batch, number, earlier.get('from')),
        'Find the live rows that are out of date.'
    ) %}
    {% set withheld = tidemark._withheld_deletes(stream, batch, earlier.withheld or {}) %}
    {% set found = causes | rejectattr('cause', 'equalto', 'latent') | list
        + ([{'cause': 'withheld', 'found': withheld.values() | sum}] if withheld else []) %}

    {% set sentences, count = [], found | map(attribute='found') | sum %}
    {% for cause in found %}
        {% do sentences.append(tidemark._outdated_in_words(stream, cause)) %}
    {% endfor %}
    {# A replay keeps what is still bad under its own number. #}
    {% set is_new = count > (earlier.rows or 0)
        or (record.row.outcome != 'replayed' and found | selectattr('is_new') | list) %}
    {{ return({
        '_outdated': sentences | join(' ') or none,
        '_outdated_at': (state.now if is_new else state.outdated_at) if found else none,
        '_doubts': tidemark._json({
            'is_open': causes != [] or withheld != {},
            'from': (causes | map(attribute='since') | list + [number]) | min,
            'rows': count,
            'withheld': withheld,
        }),
    }) }}
{% endmacro %}


{# The stream with its tables as they will be, and `ledger_after` as its ledger. #}
{% macro _after_writes(stream, writes) %}
    {% set tables = {} %}
    {% for role in ['table', 'tombstones', 'journal', 'quarantine'] %}
        {% set unremoved, unreplaced, added = ['true'], ['true'], [] %}
        {% for write in writes if write.relation and tidemark._is_same_relation(write.relation, stream[role]) %}
            {% if write.kind == 'remove' %}
                {% do unremoved.append('not coalesce(' ~ write.condition ~ ', false)') %}
            {% else %}
                {% do added.append('select * from (' ~ write.rows ~ ') as added') %}
                {% do unreplaced.append('not ' ~ tidemark._is_among(write.key, write.replaced, 'stored'))
                    if write.kind == 'replace' %}
            {% endif %}
        {% endfor %}
        {% set kept %}
            select {{ tidemark._stored_names(stream, role) | join(', ') }}
            from (select * from {{ stream[role] }} where {{ unremoved | join(' and ') }}) as stored
            where {{ unreplaced | join(' and ') }}
        {% endset %}
        {% do tables.update({role: '(' ~ ([kept] + added) | join('\nunion all\n') ~ ')'}) %}
    {% endfor %}
    {{ return(dict(stream, ledger='ledger_after', **tables)) }}
{% endmacro %}


{% macro _ledger_after(stream, records) %}
    {% set names = ['batch', 'outcome', 'reason', 'decision', 'refers_to', 'incident', 'held_batch', 'copy_rows'] %}
    {% set types, queries = tidemark._ledger_columns(), ['select ' ~ names | join(', ') ~ ' from ' ~ stream.ledger] %}
    {% for record in records %}
        {% set values = [] %}
        {% for name in names %}
            {% do values.append(tidemark._literal(record.row.get(name), tidemark._type(types[name])) ~ ' as ' ~ name) %}
        {% endfor %}
        {% do queries.append('select ' ~ values | join(', ')) %}
    {% endfor %}
    {{ return(queries | join('\nunion all\n')) }}
{% endmacro %}
