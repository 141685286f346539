{#
    Queries over the journal. An entry is known by its key, version and batch. A `retracted` row withdraws the entry
    with its key and version whose batch is _tidemark_withdraws.
#}

{# The stream with as little of its journal as has the keys of the query `rows`, where the engine needs telling. #}
{% macro _with_journal_of(stream, rows) %}
    {{ return(dict(stream, journal=tidemark._sql('narrowed', stream.journal, stream.key[0], rows) or stream.journal)) }}
{% endmacro %}


{# The entries that stand, for the keys in the relation `keys`, as of the batch `up_to`. #}
{% macro _entries(stream, keys=none, up_to=none) -%}
    select entry.*
    from {{ stream.journal }} as entry
    where
        entry._tidemark_withdraws is null
        {%- if up_to is not none %}
        and entry._tidemark_batch <= {{ up_to }}
        {%- endif %}
        {%- if keys %}
        and {{ tidemark._is_among(stream.key, keys, 'entry') }}
        {%- endif %}
        and not exists (
            select 1 from {{ stream.journal }} as withdrawal
            where {{ tidemark._withdraws(stream) }}
            {%- if up_to is not none %} and withdrawal._tidemark_batch <= {{ up_to }}{% endif %}
        )
{%- endmacro %}


{% macro _withdraws(stream) -%}
    withdrawal._tidemark_withdraws is not null
    and withdrawal._tidemark_withdraws = entry._tidemark_batch
    and {{ tidemark._match(stream.identity, 'withdrawal', 'entry') }}
{%- endmacro %}


{#
    The query `entries`, in which each has the values that it takes from earlier ones of its `group`. The columns
    `carried` are kept beside the stream's row. By default an entry that is left without a value is left out.
#}
{% macro _filled(stream, entries, group, carried=['_tidemark_batch'], keep_unfilled=false) %}
    {{ return(tidemark._through('fill_entries', stream, group, carried, keep_unfilled, entries)) }}
{% endmacro %}


{# Each key's state: its highest standing entry. Has the columns of the stream's table. #}
{% macro _state_from_journal(stream, keys=none, up_to=none) -%}
    {%- set entries = tidemark._filled(stream, tidemark._entries(stream, keys, up_to), stream.key) -%}
    {{ tidemark._highest(entries, stream.key, stream.order, tidemark._list(stream.row) ~ ', _tidemark_batch') }}
{%- endmacro %}


{#
    The keys that batches above `after`, up to `up_to`, wrote to, as a relation: a row per key and `_tidemark_moment`.
#}
{% macro _touched(stream, after, up_to) -%}
    (
        select distinct {{ tidemark._list(stream.key) }}, _tidemark_batch as _tidemark_moment
        from {{ stream.journal }} as entry
        where _tidemark_batch > {{ after }} and _tidemark_batch <= {{ up_to }}
    )
{%- endmacro %}


{#
    For each key and `_tidemark_moment` in the relation `moments`, the entries that stood after that batch. `carried`
    are further columns of `moments` to keep.
#}
{% macro _entries_at(stream, moments, carried=[]) -%}
    {%- set known -%}
        select entry.*, moment.{{ (['_tidemark_moment'] + carried) | join(', moment.') }}
        from {{ stream.journal }} as entry
        inner join {{ moments }} as moment
            on {{ tidemark._match(stream.key, 'moment', 'entry') }} and entry._tidemark_batch <= moment._tidemark_moment
        where
            entry._tidemark_withdraws is null
            and not exists (
                select 1 from {{ stream.journal }} as withdrawal
                where {{ tidemark._withdraws(stream) }} and withdrawal._tidemark_batch <= moment._tidemark_moment
            )
    {%- endset -%}
    {{ tidemark._filled(
        stream, known, stream.key + [tidemark._column('_tidemark_moment', 'integer')],
        carried=['_tidemark_batch', '_tidemark_verdict', '_tidemark_valid_from', '_tidemark_moment'] + carried
    ) }}
{%- endmacro %}


{# A condition: the version of the row `one` against that of the row `other`. #}
{% macro _version_is(stream, one, operator, other) %}
    {{ return(tidemark._compare(
        tidemark._expressions(stream.version, one), operator, tidemark._expressions(stream.version, other)
    )) }}
{% endmacro %}


{# The same for their cursors. #}
{% macro _position_is(stream, one, operator, other) %}
    {{ return(tidemark._compare(
        tidemark._expressions(stream.cursor, one), operator, tidemark._expressions(stream.cursor, other)
    )) }}
{% endmacro %}


{# From when the stored row `alias` is valid. Its correction is valid from then too. #}
{% macro _stored_valid_from(stream, alias) -%}
    (
        select min(first_entry._tidemark_valid_from) from {{ stream.journal }} as first_entry
        where
            {{ tidemark._match(stream.identity, 'first_entry', alias) }}
            and first_entry._tidemark_batch = {{ alias }}._tidemark_batch and first_entry._tidemark_withdraws is null
    )
{%- endmacro %}
