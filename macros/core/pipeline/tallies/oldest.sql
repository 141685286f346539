{#
    Whether a plain table's oldest rows were purged, or only changed. An update that raises a row's cursor takes it from
    the old end just as a purge does. So a look remembers the oldest rows, and searches for them once they are gone.
#}

{#
    A look's facts about those rows:
      oldest       each with its `row_hash`, its `trait_hash`, and as texts its `place` by the cursor, its `on_day` and
                   the MD5 of its values `key_1` and so on, which may be a person's
      key_names    the columns of those values, each of which may be a key
      traits       the columns that a row keeps as it moves: not its groups, its times or what a loader adds
#}
{% macro _oldest_rows(input) %}
    {% set day, cursor = tidemark._first(input.typed | selectattr('is_time')), input.cursor %}
    {% set order, keys, traits = [cursor] + ([day] if day else []), [], [] %}
    {% for column in input.columns if column != cursor %}
        {% do keys.append(column) if loop.first or modules.re.search('(?i)(id|key)$', column.name) %}
        {% do traits.append(column)
            if not (column.is_time or column.name.startswith('_') or tidemark._is_grouped_by(input, column)) %}
    {% endfor %}
    {% set query %}
        select
            {{ tidemark._as_text(cursor) }} as place,
            {{ tidemark._as_text(day) if day else 'null' }} as on_day,
            {%- for key in keys %}
            {{ tidemark._sql('md5', tidemark._as_text(key)) }} as key_{{ loop.index }},
            {%- endfor %}
            {{ tidemark._row_hash(traits, 'oldest') if traits else 0 }} as trait_hash,
            {{ tidemark._row_hash(input.columns, 'oldest') }} as row_hash
        from (
            select plain.*{{ ', ' ~ tidemark._as_groups(input.groups) if day }}
            from {{ input.relation }} as plain
            where {{ cursor.sql }} is not null
            order by {{ tidemark._list(order, suffix=' nulls last') }}
            limit 20
        ) as oldest
        order by {{ tidemark._list(order, 'oldest', ' nulls last') }}
    {% endset %}
    {{ return({
        'oldest': tidemark._rows(query, 'Find the oldest rows.'),
        'key_names': keys | map(attribute='name') | list,
        'traits': traits | map(attribute='name') | list,
    }) }}
{% endmacro %}


{# A condition: the row that was `oldest` is still there as it was. #}
{% macro _has_oldest_row(input, oldest) -%}
    exists (
        select 1 from {{ input.relation }} as plain
        where
            {{ input.cursor.sql }} = {{ tidemark._literal(oldest.place, input.cursor.type) }}
            and {{ tidemark._row_hash(input.columns, 'plain') }} = {{ oldest.row_hash | int }}
    )
{%- endmacro %}


{% macro _is_grouped_by(input, column) %}
    {% set word = '(?i)(?<!\\w)' ~ modules.re.escape(column.name) ~ '(?!\\w)' %}
    {{ return(modules.re.search(word, input.groups | join(' ')) is not none) }}
{% endmacro %}


{# For each of a `look`'s oldest rows, how many rows of the table now have its traits. #}
{% macro _twins(input, look) %}
    {% set traits, found, twins = tidemark._named_columns('on', look.traits, input.columns, []), {}, [] %}
    {% set query %}
        select trait_hash, count(*) as twins
        from (
            select {{ tidemark._row_hash(traits, 'plain') if traits else 0 }} as trait_hash
            from {{ input.relation }} as plain
        ) as hashed
        where trait_hash in ({{ look.oldest | map(attribute='trait_hash') | map('int') | join(', ') }})
        group by trait_hash
    {% endset %}
    {% for row in (tidemark._rows(query, 'Count the rows that are like the oldest.') if look.oldest else []) %}
        {% do found.update({row.trait_hash: row.twins}) %}
    {% endfor %}
    {% for row in look.oldest %}
        {% do twins.append(found.get(row.trait_hash, 0)) %}
    {% endfor %}
    {{ return(twins) }}
{% endmacro %}


{#
    The purge since the `last` look, or none. Stops if in doubt. It has two conditions on a stored tally: the group
    `lost_a_row`, and `is_of_a_past_day`. It has the oldest row `left`, and how many `rows` it took, if that is known.
#}
{% macro _purge(input, last, look) %}
    {% set left = tidemark._first(look.oldest) %}
    {% if not last.oldest or left == last.oldest[0] or tidemark._is_said_purged(input) is sameas false %}
        {{ return(none) }}
    {% endif %}
    {% set day = tidemark._first(input.typed | selectattr('is_time'))
        if last.groups == look.groups and left and left.on_day else none %}
    {% set gone = tidemark._gone_before(input, last, left, day) %}
    {% set fate = tidemark._fate_of_oldest(input, last, gone) if gone.total else {} %}
    {% if not gone.total or fate.are_updated %}
        {{ return(none) }}
    {% endif %}
    {% do tidemark._doubt_purge(input, fate.doubt) if fate.doubt %}
    {% set stored_day = day and tidemark._sql('json_element', 'grouped', day.name.split('_')[-1] | int - 1) %}
    {{ return({
        'lost_a_row': tidemark._is_older(input, left, day, 'first_position', stored_day) if left
            else 'first_position is not null',
        'is_of_a_past_day': tidemark._from_text(stored_day, day.type) ~ ' < ' ~ tidemark._literal(left.on_day, day.type)
            if day else 'false',
        'left': left,
        'rows': gone.total if gone.total < last.oldest | length else none,
    }) }}
{% endmacro %}


{# Stops, unless a person has answered. #}
{% macro _doubt_purge(input, doubt) %}
    {% do tidemark._fail(input.subject, 'it cannot tell whether ' ~ input.name ~ ' was purged, since ' ~ doubt
        ~ ". Nothing was written. To keep what it made of the rows that are gone, run with --vars '"
        ~ tojson({'tidemark_purged': {input.name: true}}) ~ "'. To recompute their groups, give false."
    ) if not tidemark._is_said_purged(input) %}
{% endmacro %}


{# A condition: the texts `place` and `on_day` are before those of the row `left`. #}
{% macro _is_older(input, left, day, place, on_day) %}
    {% set type = input.cursor.type %}
    {{ return(tidemark._compare(
        [tidemark._from_text(place, type)] + ([tidemark._from_text(on_day, day.type)] if day else []),
        '<',
        [tidemark._literal(left.place, type)] + ([tidemark._literal(left.on_day, day.type)] if day else [])
    )) }}
{% endmacro %}


{# The `total` of the last look's oldest rows that lay before the oldest one `left`, and if its newest `did_too`. #}
{% macro _gone_before(input, last, left, day) %}
    {% if not left %}
        {{ return({'total': last.oldest | length, 'did_too': true}) }}
    {% endif %}
    {% set query %}
        select
            {%- for row in last.oldest %}
            {{ '+' if not loop.first }} case when {{ tidemark._is_older(
                input, left, day, tidemark._literal(row.place), tidemark._literal(row.on_day, tidemark._type('text'))
            ) }} then 1 else 0 end
            {%- endfor %} as total,
            {{ tidemark._is_older(input, left, none, tidemark._literal(last.checkpoint), none) }} as did_too
    {% endset %}
    {{ return(tidemark._row(query, 'See how many of the oldest rows are gone.')) }}
{% endmacro %}


{#
    Whether the rows that are `gone` from the old end `are_updated`, which only a key can show. Otherwise they were
    purged, unless there is a `doubt`, as a clause. Common traits come again by chance, so they tell only of a few rows.
#}
{% macro _fate_of_oldest(input, last, gone) %}
    {% set before, fewer = last.twins[:gone.total], [] %}
    {% for count, count_now in zip(before, tidemark._twins(input, last)) if count_now < count %}
        {% do fewer.append(count) %}
    {% endfor %}
    {% set may_have_moved = not fewer and (gone.total < last.oldest | length or 1 in before) %}
    {% set doubt = 'none of the rows that it had is left, as when a table is emptied or loaded anew' if gone.did_too
        else none %}

    {% for name in last.key_names %}
        {% set key = tidemark._find_column(input.columns, name) %}
        {% set values = last.oldest | map(attribute='key_' ~ loop.index) | list %}
        {% if key and values | unique(case_sensitive=true) | list == values %}
            {% set found = tidemark._rows_with(input, key, values[:gone.total]) %}
            {# The traits leave out a key that the model groups by, so other rows may share them. #}
            {% set is_needed = found or (may_have_moved and not key.is_time and tidemark._is_grouped_by(input, key)) %}
            {% if is_needed and tidemark._is_key(input, key) %}
                {{ return({
                    'are_updated': found == gone.total,
                    'doubt': 'some of its oldest rows are gone, and others were updated' if found else doubt,
                }) }}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return({'doubt': doubt or (
        'its oldest rows are gone, but it has new ones like them and no key, so they may have moved to another group'
        if may_have_moved else none
    )}) }}
{% endmacro %}


{# How many rows have a value in a column whose MD5 is one of the `texts`. #}
{% macro _rows_with(input, column, texts) %}
    {% set literals = [] %}
    {% for text in texts %}
        {% do literals.append(tidemark._literal(text)) %}
    {% endfor %}
    {{ return(tidemark._value(
        'select count(*) from ' ~ input.relation ~ ' where ' ~ tidemark._sql('md5', tidemark._as_text(column))
            ~ ' in (' ~ literals | join(', ') ~ ')',
        'Look for the rows that were the oldest.'
    )) }}
{% endmacro %}


{% macro _is_key(input, column) %}
    {{ return(tidemark._value(
        'select count(*) = count(distinct ' ~ tidemark._as_text(column) ~ ') from ' ~ input.relation,
        'See whether a column is a key.'
    )) }}
{% endmacro %}


{# What a person has said of a table whose oldest rows are gone: true, false or none. #}
{% macro _is_said_purged(input) %}
    {% set said = var('tidemark_purged', {}) %}
    {% if said is not mapping or said.values() | reject('boolean') | list %}
        {% do tidemark._fail(input.subject, 'the variable tidemark_purged is ' ~ tojson(said)
            ~ '. Give true or false for each table, as in ' ~ tojson({input.name: true}) ~ '.') %}
    {% endif %}
    {{ return(said.get(input.name)) }}
{% endmacro %}
