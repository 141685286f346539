{#
    The likeliest key: the `columns`, and `why`; or none. A key tells apart all rows that share the columns `within`,
    such as a version or a copy. Many sets of columns do that by chance, so names decide which are tried first.
    With `is_strict`, only columns named like a key will do, or failing those the first, and no row may disagree.
#}
{% macro _guess_key(profile, within, marker, is_strict=false) %}
    {% set compared = [] %}
    {% for column in profile.columns if column.name in within | map(attribute='name')
        or not (tidemark._is_loader_column(column) or column.name.startswith('_tidemark_')
            or column == (marker or {}).get('column')) %}
        {% do compared.append(column) %}
    {% endfor %}
    {# A repeated row is no conflict. A delete, or the row before an update, may repeat a version. #}
    {% set query %}
        select distinct
            {%- for column in compared %}
            {{ tidemark._comparable([column]) | first }} as {{ column.sql }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ profile.sample }}
        {%- if marker %}
        where not coalesce({{ marker.condition }}, false)
        {%- endif %}
    {% endset %}
    {% set states = tidemark._work_table(profile.relation, 'states', query) %}
    {% set total = tidemark._value('select count(*) from ' ~ states) %}
    {% set is_untestable = total < 2 or (within and tidemark._distinct_count(states, within) == total) %}

    {% set columns = tidemark._key_columns(profile, compared, within, named_only=is_strict or is_untestable)
        or (tidemark._key_columns(profile, compared, within, named_only=false)[:1] if is_strict else []) %}
    {% for key in tidemark._likeliest_sets(columns) %}
        {% set conflicts = total - tidemark._distinct_count(states, key + within) %}
        {% set is_obvious = key | length == 1 and key[0].rank == 0 and not is_strict %}
        {% if conflicts <= (total / 10 if is_obvious else 0) %}
            {% if conflicts %}
                {% do profile.cautions.append(key[0].name ~ ' repeats with other values in '
                    ~ tidemark._count(conflicts, 'row') ~ '. Such rows will be quarantined as conflicts.') %}
            {% endif %}
            {% set why = 'guessed from the name alone; the data cannot confirm it' if is_untestable
                else 'tells ' ~ tidemark._count(total - conflicts, 'row') ~ ' apart'
                ~ (', with ' ~ within | map(attribute='name') | join(', ') if within else '') %}
            {{ return({'columns': key, 'why': why}) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _distinct_count(relation, columns) %}
    {{ return(tidemark._value(
        'select count(*) from (select distinct ' ~ tidemark._list(columns) ~ ' from ' ~ relation ~ ') as found'
    )) }}
{% endmacro %}


{# Up to six columns that a key could have. `rank` is 0 for the table's own id, 1 for other ids, and 2 for the rest. #}
{% macro _key_columns(profile, columns, within, named_only) %}
    {% set known = tidemark._known_columns() %}
    {% set taken = known.counter + known.changed_at + known.deleted_at
        + within | map(attribute='name') | map('lower') | list %}
    {% set table = profile.relation.identifier | lower %}
    {% set found = [] %}
    {% for column in columns if column.name | lower not in taken and not column.name.startswith('_tidemark_')
        and (column.kind in ('integer', 'text') or column.is_time or column.type | lower == 'uuid') %}
        {% set name = modules.re.sub('(?<=[a-z])(?=[A-Z])', '_', column.name) | lower %}
        {% set noun = modules.re.findall('^(.+?)y?_?(?:id|key)$', name) %}
        {% set is_own = name in ('id', '_id', 'pk', 'uuid') or (noun and modules.re.search(
            '(^|_)' ~ modules.re.escape(noun[0]) ~ '(y|s|es|ies)?(_(changes|log|cdc|history|events|updates))?$', table
        )) %}
        {% set is_id = modules.re.search('(^|_)(id|key|code|no|num|number|sku|uuid|guid|line)$', name) %}
        {% set rank = 0 if is_own else 1 if is_id else 2 %}
        {% if column.filled >= profile.row_count * (0.9 if is_own else 1) and not (named_only and rank == 2) %}
            {% do found.append(dict(column, rank=rank)) %}
        {% endif %}
    {% endfor %}
    {{ return((found | sort(attribute='rank'))[:6]) }}
{% endmacro %}


{# Sets of up to three of the ranked columns: of ids alone, then with an id, then the rest; each smallest first. #}
{% macro _likeliest_sets(columns) %}
    {# The list grows as the loop walks it. #}
    {% set sets, ranked = [[]], [] %}
    {% for smaller in sets if smaller | length < 3 %}
        {% for column in (columns[columns.index(smaller[-1]) + 1:] if smaller else columns) %}
            {% set key = smaller + [column] %}
            {% do sets.append(key) %}
            {% do ranked.append({'key': key, 'order': (key[0].rank == 2, column.rank == 2, key | length)}) %}
        {% endfor %}
    {% endfor %}
    {{ return(ranked | sort(attribute='order') | map(attribute='key') | list) }}
{% endmacro %}
