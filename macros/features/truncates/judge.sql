{#
    A truncate deletes every key of its scope with a lower version. It does so by ordinary tombstones, so that nothing
    that reads the journal need know of it: for each live entry below a truncate, the key has an entry at the next
    truncate up.
#}

{#
    The batch without its truncates in `changed`, and with `truncates`:
      standing     those that stand once it is published
      changes      what the ledger is to record
      is_whole     they bear on keys that the batch lacks
#}
{% macro _with_truncates_apart(stream, state, rules, batch) %}
    {% set batch = tidemark._with_doubt_of_reload(stream, state, batch) if rules.late_verdict == 'stale' else batch %}
    {% set earlier, changes, standing = tidemark._recorded_truncates(stream, state), {}, {} %}
    {% set is_truncate = tidemark._is_truncate(stream, 'staged') ~ ' and staged._tidemark_problem is null' %}
    {% set rows = 'from ' ~ batch.staged ~ ' as staged where ' %}
    {% set has_any = tidemark._value('select count(*) ' ~ rows ~ is_truncate, 'Count the truncates.') > 0 %}
    {% set read = tidemark._truncates_read(stream, state, batch, is_truncate, rules) if has_any else {} %}

    {% for name in (tidemark._replaced_truncates(stream, earlier, rules, batch) if earlier and rules.replaces else [])
        if name not in read %}
        {% do changes.update({name: none}) %}
    {% endfor %}
    {% for name, values in earlier.items() if name not in changes %}
        {% do standing.update({name: values}) %}
    {% endfor %}
    {% for name, values in read.items() if name not in earlier %}
        {% do changes.update({name: values}) %}
        {% do standing.update({name: dict(values, _tidemark_batch=state.next_batch)}) %}
    {% endfor %}

    {% set keyed = tidemark._work_table(
        stream.relation, 'keyed', 'select * ' ~ rows ~ 'not (' ~ is_truncate ~ ')', 'Judge the rest by key.'
    ) if has_any else batch.staged %}
    {{ return(tidemark._with_truncates(
        dict(batch, changed=keyed), {'standing': standing, 'changes': changes, 'is_whole': read != {} or changes != {}}
    )) }}
{% endmacro %}


{% macro _with_truncates(batch, truncates) %}
    {% set recorded = tidemark._json(truncates.changes) if truncates.changes else none %}
    {{ return(dict(
        batch, truncates=truncates, fields=dict(batch.fields, _truncates=recorded), is_news=recorded is not none
    )) }}
{% endmacro %}


{# The names of the `truncates` that end unless the batch has them. A resync ends any that would delete its rows. #}
{% macro _replaced_truncates(stream, truncates, rules, batch) %}
    {% set live = 'select * from ' ~ batch.staged ~ ' where _tidemark_problem is null and not _tidemark_deleted' %}
    {% set query %}
        select _tidemark_name from ({{ tidemark._truncate_rows(stream, truncates) }}) as standing
        where {{ rules.replaces }}
        {%- if rules.is_resync %}
        union distinct
        {{ tidemark._truncates_above(stream, truncates, '(' ~ live ~ ')') }}
        {%- endif %}
    {% endset %}
    {{ return(tidemark._rows(query, 'Find the truncates that end.') | map(attribute='_tidemark_name') | list) }}
{% endmacro %}


{# The values of the batch's truncates by name, but for those that a person has turned down before. #}
{% macro _truncates_read(stream, state, batch, is_truncate, rules) %}
    {% set columns = tidemark._truncate_columns(stream) %}
    {% set read_to = state.hold.held_to if rules.is_rebuild and state.hold else state.checkpoint %}
    {% set rows %}
        select * from {{ batch.staged }} as staged
        where
            {{ is_truncate }}
            {%- if read_to is not none and (rules.is_rebuild or batch.window.overlap) %}
            {%- set retracted = tidemark._recorded_truncates(
                stream, state, ['retracted', 'undecided'] if rules.is_rebuild else ['retracted']
            ) %}
            and not ({{ tidemark._cursor_is(stream, '<=', read_to, 'staged') }} and (
                {{ tidemark._is_truncate(stream, 'staged', retracted) }}
                or exists (
                    select 1 from ({{ tidemark._rejected_truncates(stream) }}) as rejected
                    where {{ tidemark._match(stream.version + stream.place, 'rejected', 'staged') }}
                )
            ))
            {%- endif %}
    {% endset %}
    {% set identity = tidemark._truncate_identity(stream) %}
    {% set selected = [tidemark._position_text(identity) ~ ' as name'] %}
    {% for column in columns %}
        {% do selected.append(tidemark._as_text(column) ~ ' as value_' ~ loop.index) %}
    {% endfor %}

    {% set read = {} %}
    {% for row in tidemark._rows(
        tidemark._highest(rows, identity, stream.place, selected | join(', ')), 'Read them.'
    ) %}
        {% set values = {} %}
        {% for column in columns %}
            {% do values.update({column.name | lower: row['value_' ~ loop.index]}) %}
        {% endfor %}
        {% do read.update({row.name: values}) %}
    {% endfor %}
    {{ return(read) }}
{% endmacro %}


{% macro _rejected_truncates(stream) -%}
    select * from {{ stream.quarantine }} as held
    where
        {{ tidemark._is_truncate(stream, 'held') }}
        and _tidemark_batch in (select refers_to from {{ stream.ledger }} where decision = 'reject')
{%- endmacro %}
