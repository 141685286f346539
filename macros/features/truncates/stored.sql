{#
    A truncate has no key, so the ledger keeps it, where neither pruning nor erasure reaches. A row's `_truncates` is a
    JSON object: by the text of a scope and version, the values of a truncate that begins there, or null for one that
    ends. In the row of a rename, it has the new names of columns by their old.
#}

{% macro _truncate_columns(stream) %}
    {% set columns = stream.version + stream.place + ([stream.valid_from] if stream.valid_from else []) %}
    {{ return(columns | unique(case_sensitive=true, attribute='name') | list) }}
{% endmacro %}


{# A partition that is part of the key is a table of its own, and its truncate ends there. #}
{% macro _truncate_scope(stream) %}
    {{ return(stream.partition | select('in', stream.key) | list) }}
{% endmacro %}


{# The columns that tell one truncate from another. #}
{% macro _truncate_identity(stream) %}
    {{ return(tidemark._truncate_scope(stream) + stream.version) }}
{% endmacro %}


{# A condition: the truncate `above` deletes the row `below`. #}
{% macro _truncates_row(stream, above, below) %}
    {{ return(tidemark._match(tidemark._truncate_scope(stream), above, below)
        ~ ' and ' ~ tidemark._version_is(stream, below, '<', above)) }}
{% endmacro %}


{#
    The stream's truncates by name, each with its values and the `_tidemark_batch` that brought it. One either
    'stands', or was 'ended' by a rebuild or a resync, or 'retracted'; while that is held, it is 'undecided'.
#}
{% macro _recorded_truncates(stream, state, statuses=['stands']) %}
    {% set query %}
        select batch, outcome, reason, incident, _truncates as changes
        from {{ stream.ledger }}
        where _truncates is not null
        order by batch
    {% endset %}
    {% set values, status, wanted = {}, {}, {} %}
    {% for row in (tidemark._rows(query, 'Read the truncates.') if stream.truncates else []) %}
        {% set is_open = state.hold and row.reason == 'retracted' and row.incident == state.hold.incident %}
        {% set ending = 'ended' if row.outcome != 'retracted' else 'undecided' if is_open else 'retracted' %}
        {% for name, given in fromjson(row.changes).items() if row.outcome == 'renamed' %}
            {% for known in values.values() if name | lower in known %}
                {% do known.update({given | lower: known.pop(name | lower)}) %}
            {% endfor %}
        {% endfor %}
        {% for name, given in fromjson(row.changes).items() if row.outcome != 'renamed' %}
            {% do values.update({name: dict(given, _tidemark_batch=row.batch)}) if given %}
            {% do status.update({name: 'stands' if given else ending}) %}
        {% endfor %}
    {% endfor %}
    {% for name in status if status[name] in statuses %}
        {% do wanted.update({name: values[name]}) %}
    {% endfor %}
    {{ return(wanted) }}
{% endmacro %}


{# Those of `truncates` that this batch brought. #}
{% macro _truncates_of_batch(truncates, batch) %}
    {% set found = {} %}
    {% for name, values in truncates.items() if values['_tidemark_batch'] == batch %}
        {% do found.update({name: values}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# A query for `truncates`: their columns, `_tidemark_name` and `_tidemark_batch`. #}
{% macro _truncate_rows(stream, truncates) -%}
    {%- set member = tidemark._sql('as_json', '_tidemark_member') -%}
    select
        {%- for column in tidemark._truncate_columns(stream) %}
        {{ tidemark._from_text(tidemark._json_field(member, column.name | lower), column.type) }} as {{ column.sql }},
        {%- endfor %}
        {{ tidemark._cast(tidemark._json_field(member, '_tidemark_batch'), 'integer') }} as _tidemark_batch,
        _tidemark_name
    from ({{ tidemark._json_members(tidemark._json(truncates)) }}) as listed
{%- endmacro %}


{# A query for the `_tidemark_name` of those `truncates` that would delete a row of the relation `rows`. #}
{% macro _truncates_above(stream, truncates, rows) -%}
    select distinct standing._tidemark_name
    from ({{ tidemark._truncate_rows(stream, truncates) }}) as standing
    inner join {{ rows }} as below on {{ tidemark._truncates_row(stream, 'standing', 'below') }}
{%- endmacro %}


{# Of a query for truncates, the highest in each scope. #}
{% macro _highest_truncates(stream, rows) -%}
    {%- set scope = tidemark._truncate_scope(stream) -%}
    {%- if scope -%}
        {{ tidemark._highest(rows, scope, stream.version, '*') }}
    {%- else -%}
        select * from ({{ rows }}) as truncates order by {{ tidemark._list(stream.version, suffix=' desc') }} limit 1
    {%- endif -%}
{%- endmacro %}


{#
    A condition: the row `alias` is flagged. In the source that makes it a truncate, and in what is stored, a tombstone
    that a truncate implies. With `truncates`, it must be of one of those.
#}
{% macro _is_truncate(stream, alias, truncates=none) %}
    {% if not stream.truncates or truncates == {} %}
        {{ return('false') }}
    {% endif %}
    {% set is_flagged = 'coalesce(' ~ alias ~ '.' ~ stream.truncates.sql ~ ', false)' %}
    {{ return(is_flagged if truncates is none else '(' ~ is_flagged ~ ' and ' ~ tidemark._is_among(
        tidemark._truncate_identity(stream), '(' ~ tidemark._truncate_rows(stream, truncates) ~ ')', alias
    ) ~ ')') }}
{% endmacro %}


{# The same, for the truncates that stand once `batch` is published; without one, for any. #}
{% macro _is_standing_truncate(stream, alias, batch=none) %}
    {{ return(tidemark._is_truncate(stream, alias, batch.truncates.standing if batch else none)) }}
{% endmacro %}


{# The same, for those that have been read and need not be judged again. #}
{% macro _is_recorded_truncate(stream, state, alias) %}
    {% set recorded = tidemark._recorded_truncates(stream, state, ['stands', 'retracted']) %}
    {{ return(tidemark._is_truncate(stream, alias, recorded)) }}
{% endmacro %}
