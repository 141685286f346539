{#
    As _outdated_by_log, where a row's version is its batch. A key's quarantined row counts until a later batch speaks
    for that key, even if only to say that it is as it was.
#}
{% macro _outdated_by_extracts(stream, batch, number, since) -%}
    {%- set is_partial = stream.scope or tidemark._mode_rules(stream.mode).follows -%}
    {%- set newest = '(select coalesce(max(batch), 0) from (' ~ tidemark._standing_batches(stream)
        ~ ') as standing where copy_rows is not null)' -%}
    {%- set suspects -%}
        select {{ tidemark._list(stream.key, 'aside') }}, aside._tidemark_batch
        from (
            select * from {{ stream.quarantine }} as kept
            where
                {{ tidemark._is_awaiting(stream, 'kept') }}
                and kept._tidemark_batch >= {{ since or 0 if is_partial else 'least(' ~ (since or number) ~ ', '
                    ~ newest ~ ')' }}
        ) as aside
        inner join {{ stream.table }} as stored on {{ tidemark._match(stream.key, 'stored', 'aside') }}
        where
            not stored._tidemark_deleted and stored._tidemark_batch <= aside._tidemark_batch
            and not {{ tidemark._only_repeats(stream) }}
    {%- endset -%}
    select
        'bad_row' as cause,
        count(*) as found,
        min(_tidemark_last) as since,
        max(_tidemark_first) = {{ number }} as is_new
    from (
        select
            {{ tidemark._list(stream.key) }},
            min(_tidemark_batch) as _tidemark_first,
            max(_tidemark_batch) as _tidemark_last
        from {{ tidemark._apart(suspects) }} as suspect
        group by {{ tidemark._list(stream.key) }}
    ) as by_key
    where
        {%- if not is_partial %}
        _tidemark_last >= {{ newest }}
        {%- elif batch.extract %}
        _tidemark_last = {{ number }} or not ({{ tidemark._is_covered(stream, batch, 'by_key') }})
        {%- else %}
        true
        {%- endif %}
    having count(*) > 0
{%- endmacro %}


{# A condition: the `batch`, an extract, speaks for the key of `alias`. #}
{% macro _is_covered(stream, batch, alias) %}
    {% set keys = 'select ' ~ tidemark._list(stream.key) ~ ' from ' %}
    {{ return(tidemark._is_among(
        stream.key, '(' ~ keys ~ batch.staged ~ ' union all ' ~ keys ~ batch.extract.in_scope ~ ' as covered)', alias
    ) if batch.extract.in_scope else 'true') }}
{% endmacro %}


{#
    By a digest of their scope, how many live keys the last extract of that scope lacked, and did not delete since it
    had unreadable rows. `earlier` is the same before this `batch`.
#}
{% macro _withheld_deletes(stream, batch, earlier) %}
    {% if not batch.extract or not (earlier or batch.extract.unreadable) %}
        {{ return(earlier) }}
    {% endif %}
    {% set scope = tidemark._sql('md5', 'coalesce(' ~ tidemark._position_text(stream.scope) ~ ", '')")
        if stream.scope else tidemark._literal('all', tidemark._type('text')) %}
    {% set live = 'select ' ~ scope ~ ' as part from ' ~ stream.table ~ ' as stored where not _tidemark_deleted' %}
    {% set is_covered, withheld = tidemark._is_covered(stream, batch, 'stored'), {} %}

    {% set digests = [] %}
    {% for digest in earlier %}
        {% do digests.append(tidemark._literal(digest)) %}
    {% endfor %}
    {% set unspoken = 'select distinct part from (' ~ live ~ ' and not ' ~ is_covered ~ ') as unspoken where part in ('
        ~ digests | join(', ') ~ ')' %}
    {% for row in (tidemark._rows(unspoken, 'Find the scopes that it leaves as they were.') if earlier else []) %}
        {% do withheld.update({row.part: earlier[row.part]}) %}
    {% endfor %}

    {% set absent = 'select part, count(*) as found from (' ~ live ~ ' and ' ~ is_covered ~ ' and not '
        ~ tidemark._is_among(stream.key, batch.staged, 'stored') ~ ') as absent_keys group by part' %}
    {% for row in (tidemark._rows(absent, 'Count the withheld deletes.') if batch.extract.unreadable else []) %}
        {% do withheld.update({row.part: row.found}) %}
    {% endfor %}
    {{ return(withheld) }}
{% endmacro %}
