{# Whether the stored versions can be told apart, and ranked, by a new key and version. This only reads. #}

{#
    The `journal` as the stream `new` would have it, and the number of `rows_filled`. A column that newly identifies
    a row may be NULL, as in a tombstone or from before it was added. Each of the `fillings` has the values for one.
#}
{% macro _carried(old, new, stored, fill) %}
    {% set needed = (new.identity + new.home) | reject('in', old.identity) | unique(attribute='name') | list %}
    {% set given = tidemark._given_fills(new, needed, fill) %}
    {% set selected, fillings, filled, is_filled = [], [], [], [] %}
    {% set journalled = tidemark._by_name(stored.journal) %}
    {% for column in new.columns %}
        {% set is_stored = column.name in journalled or tidemark._find_column(stored.journal, column.name) %}
        {% do selected.append(
            (column.sql if is_stored else tidemark._literal(none, column.type)) ~ ' as ' ~ column.sql
        ) %}
    {% endfor %}
    {% set own = tidemark._added_columns('journal') | join(', ') %}
    {% set journal = '(select ' ~ selected | join(', ') ~ ', ' ~ own ~ ' from ' ~ old.journal ~ ')' %}
    {% if not needed and old.key == new.key %}
        {{ return({'journal': journal, 'fillings': [], 'rows_filled': 0}) }}
    {% endif %}

    {% for column in new.columns %}
        {% if column in needed %}
            {% set by = old.key if column in new.key + new.home else old.identity %}
            {% do fillings.append(tidemark._filling(new, journal, column, by, given.get(column.name), loop.index)) %}
            {% do is_filled.append('entry.' ~ column.sql ~ ' is null') %}
        {% endif %}
        {% do filled.append((
            'coalesce(entry.' ~ column.sql ~ ', filling_' ~ fillings | length ~ '._tidemark_value)'
            if column in needed else 'entry.' ~ column.sql
        ) ~ ' as ' ~ column.sql) %}
    {% endfor %}
    {% set query %}
        select {{ filled | join(', ') }}, {{ own }}, {{ is_filled | join(' or ') or 'false' }} as _tidemark_is_filled
        from {{ journal }} as entry
        {%- for filling in fillings %}
        left join {{ filling.table }} as filling_{{ loop.index }}
            on {{ tidemark._match(filling.by, 'entry', 'filling_' ~ loop.index) }}
        {%- endfor %}
    {% endset %}
    {% set carried = tidemark._work_table(new.relation, 'carried', query) %}
    {% do tidemark._require_values(old, new, carried, needed) %}
    {% do tidemark._require_same_rows(old, new, carried) if old.key != new.key %}
    {% set rows_filled = tidemark._value('select count(*) from ' ~ carried ~ ' where _tidemark_is_filled') %}
    {{ return({'journal': carried, 'fillings': fillings, 'rows_filled': rows_filled}) }}
{% endmacro %}


{# The SQL that a person gave for NULLs, by the name of its column. #}
{% macro _given_fills(stream, needed, fill) %}
    {% do tidemark._fail(stream.subject, 'fill is ' ~ tojson(fill) ~ '. Give columns with SQL, as in {site: "1"}.')
        if fill and fill is not mapping %}
    {% set given = {} %}
    {% for name, sql in (fill or {}).items() %}
        {% set column = tidemark._find_column(needed, name | string) %}
        {% do tidemark._fail(stream.subject, "fill has '" ~ name ~ "', which is not new to its key or version. "
            ~ 'Those that are: ' ~ (needed | map(attribute='name') | join(', ') or 'none') ~ '.') if not column %}
        {% do given.update({column.name: 'cast((' ~ sql ~ '\n) as ' ~ column.type ~ ')'}) %}
    {% endfor %}
    {{ return(given) }}
{% endmacro %}


{# For each group `by` in the journal, a value of `column`: the newest that it has, or else the one `given`. #}
{% macro _filling(stream, journal, column, by, given, number) %}
    {% set known %}
        select * from (
            select
                {{ tidemark._list(by) }},
                coalesce({{ column.sql }}, {{ given or 'null' }}) as _tidemark_value,
                {{ column.sql }} is not null as _tidemark_is_stored,
                _tidemark_batch
            from {{ journal }} as entry
        ) as valued
        where _tidemark_value is not null
    {% endset %}
    {% set order = [tidemark._column('_tidemark_is_stored', 'boolean'), stream.order[-1]] %}
    {{ return({'column': column, 'by': by, 'given': given, 'table': tidemark._work_table(
        stream.relation, 'filling_' ~ number,
        tidemark._highest(known, by, order, tidemark._list(by) ~ ', _tidemark_value')
    )}) }}
{% endmacro %}


{% macro _require_values(old, new, journal, needed) %}
    {% for column in needed %}
        {% set is_by_default = not new.settings.version and column in new.version %}
        {% do tidemark._refuse_with_samples(
            new, old.key, 'select * from ' ~ journal ~ ' where ' ~ column.sql ~ ' is null',
            column.name ~ ' is NULL in stored versions of',
            'Give those a value with --fill "' ~ column.name ~ '=SQL"' ~ (
                '; or, as the cursor is its version, set version to ' ~ old.version | map(attribute='name') | join(', ')
                if is_by_default
            ) ~ '.'
        ) %}
    {% endfor %}
{% endmacro %}


{% macro _require_same_rows(old, new, journal) %}
    {% set both = (old.key + new.key) | unique(case_sensitive=true, attribute='name') | list %}
    {% for key, what in [(new.key, 'merge stored rows'), (old.key, 'split stored rows')] %}
        {% set rows %}
            select * from (
                select pairs.*, count(*) over (partition by {{ tidemark._list(key) }}) as _tidemark_partners
                from (select distinct {{ tidemark._list(both) }} from {{ journal }}) as pairs
            ) as counted
            where _tidemark_partners > 1
        {% endset %}
        {% do tidemark._refuse_with_samples(
            new, key + both | reject('in', key) | list, rows, 'the new unique_key would ' ~ what ~ ', as in',
            'Choose a key that tells the same rows apart, or start over with `tidemark reset ' ~ new.name ~ '`.'
        ) %}
    {% endfor %}
{% endmacro %}


{#
    A judged batch with a correction for each key that a new version gives another state, so that followers hear of it.
    So does one whose highest version came twice, where nothing would say which of the two the table has.
#}
{% macro _new_winners(old, new, state, carried, is_reordered) %}
    {% set seen = dict(new, journal=carried.journal) %}
    {% set standing = tidemark._entries(dict(seen, identity=old.identity)) %}
    {% do tidemark._require_one_order(old, seen, standing) if is_reordered %}
    {% set by_old = 'partition by ' ~ tidemark._list(old.key)
        ~ ' order by ' ~ tidemark._list(old.order, suffix=' desc') %}
    {% set ranked %}
        select
            entry.*,
            count(*) over (partition by {{ tidemark._list(new.key + new.order) }}) > 1 as _tidemark_is_tied,
            row_number() over ({{ by_old }}) > 1 as _tidemark_was_outranked,
            not first_value(_tidemark_deleted) over ({{ by_old }}) as _tidemark_was_live
        from ({{ standing }}) as entry
        where {{ 'true' if is_reordered else 'false' }}
    {% endset %}
    {% set verdicts %}
        select
            {{ tidemark._list(new.row) }},
            'corrected' as _tidemark_verdict,
            {{ tidemark._cast('null', 'text') }} as _tidemark_problem,
            {{ tidemark._effect() }} as _tidemark_effect,
            _tidemark_valid_from,
            false as _tidemark_is_known
        from ({{ tidemark._highest(ranked, new.key, new.order + old.version, '*') }}) as winner
        where _tidemark_was_outranked or _tidemark_is_tied
    {% endset %}
    {% set batch = tidemark._batch(new, verdicts, tidemark._window(to=state.checkpoint)) %}
    {# The tombstones lack any new column as yet, but each of them is in the journal too. #}
    {{ return(tidemark._with_verdicts(
        dict(new, tombstones=carried.journal), dict(batch, published_at=none), 'select * from ' ~ batch.staged
    )) }}
{% endmacro %}


{# An entry is known by its key, version and batch, so two that share those must be alike, and both stand. #}
{% macro _require_one_order(old, new, standing) %}
    {% set fix = 'Choose a version that rises with each change, or start over with `tidemark reset '
        ~ new.name ~ '`.' %}
    {% set tied %}
        select * from (
            select
                entry.*,
                dense_rank() over (
                    partition by {{ tidemark._list(new.key + new.order) }}
                    order by {{ tidemark._sort_keys(new.content) }}
                ) as _tidemark_variant
            from ({{ standing }}) as entry
        ) as entry
        where
            _tidemark_variant > 1
            or exists (select 1 from {{ new.journal }} as withdrawal where {{ tidemark._withdraws(new) }})
    {% endset %}
    {% do tidemark._refuse_with_samples(
        new, new.identity, tied, 'the new version is the same for different changes, as in', fix
    ) %}

    {% set reordered %}
        select * from (
            select
                entry.*,
                {%- for order in [old.order, new.order + old.version] %}
                row_number() over (partition by {{ tidemark._list(new.key) }} order by {{ tidemark._list(order) }})
                    as _tidemark_nth_{{ loop.index }}{{ ',' if not loop.last }}
                {%- endfor %}
            from ({{ standing }}) as entry
        ) as ranked
        where _tidemark_nth_1 <> _tidemark_nth_2
    {% endset %}
    {% do tidemark._refuse_with_samples(
        new, new.key, reordered, 'values that were not sent rest on an order that the new version changes, for', fix
    ) if new.inherited %}
{% endmacro %}


{# If the query `rows` has any, stops with the first few of their `columns`. #}
{% macro _refuse_with_samples(stream, columns, rows, cause, fix) %}
    {% set query %}
        select {{ tidemark._as_texts(columns, 'key') }}, count(*) over () as found
        from (select distinct {{ tidemark._list(columns) }} from ({{ rows }}) as faulty) as keys
        order by {{ tidemark._list(columns, suffix=' nulls last') }}
        limit {{ tidemark._sample_size() }}
    {% endset %}
    {% set found, shown = tidemark._rows(query), [] %}
    {% for row in found %}
        {% do shown.append(
            tidemark._shown(tidemark._values_of(row, columns, 'key').items() | map('join', '=') | join(', '))
        ) %}
    {% endfor %}
    {% if found %}
        {% set others = found[0].found - shown | length %}
        {% do tidemark._drop_work_tables(stream.relation) %}
        {% do tidemark._fail(stream.subject, cause ~ ' ' ~ shown | join('; ')
            ~ (' and ' ~ tidemark._count(others) ~ ' more' if others else '') ~ '. Nothing was changed. ' ~ fix) %}
    {% endif %}
{% endmacro %}
