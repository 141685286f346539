{#
    Removes the rows of a landed table that meet the predicate, and the rejected lines that have a text of theirs.
    The rows go last, so that where each statement commits alone, a repeat finishes the rest.
#}
{% macro _erase_landed(table, signature, where, dry_run) %}
    {% set landed = {'relation': table, 'name': table.schema ~ '.' ~ table.identifier} %}
    {% do tidemark._fail(landed.name, 'a landed table has no key. Say which rows to erase with --where.')
        if not where %}
    {% do tidemark._lock(table) %}
    {% do tidemark._require_predicate(landed.name, table, where) %}
    {% set loads, rejects = tidemark._beside(table, '__loads'), tidemark._beside(table, '__rejects') %}
    {% set meets = '((' ~ where ~ '\n))' %}
    {% set rows = tidemark._work_table(table, 'erased_rows', 'select * from ' ~ table ~ ' where ' ~ meets) %}
    {% set others = '(select * from ' ~ table ~ ' where not coalesce(' ~ meets ~ ', false))' %}
    {% set own_texts = tidemark._own_texts(table, tidemark._columns_of(table), rows, others) %}
    {% do tidemark._add_texts_of_predicate(table, own_texts, where) %}

    {% set removals = [
        tidemark._removal_of_mentions(table, rejects, 'line_text', own_texts),
        tidemark._remove(table, meets),
    ] | selectattr('rows') | list %}
    {% if not removals %}
        {% do tidemark._drop_work_tables(table) %}
        {% do tidemark._fail(landed.name, 'no row meets the predicate. Nothing was changed.') %}
    {% endif %}

    {% set log = tidemark._beside(table, '__erasures') %}
    {% set types = {'erased_at': 'timestamp', 'decided_by': 'text', 'note': 'text', 'rows_removed': 'integer'} %}
    {% if not dry_run %}
        {% set now = tidemark._value('select ' ~ tidemark._time_text(tidemark._sql('clock'))) %}
        {% do tidemark._create_table(log, types) if not tidemark._columns_of(log) %}
        {% call tidemark._together() %}
            {% do tidemark._execute(tidemark._expecting_fewer(table, loads, rows)) %}
            {% for removal in removals %}
                {% do tidemark._execute('delete from ' ~ removal.relation ~ ' where ' ~ removal.condition) %}
            {% endfor %}
            {% do tidemark._insert_rows(
                log, types, [dict(signature, erased_at=now, rows_removed=removals | map(attribute='rows') | sum)]
            ) %}
        {% endcall %}
        {% do tidemark._drop_work_tables(table) %}
    {% endif %}

    {% set facts = {
        'removed': tidemark._rows_by_relation(removals),
        'to_run': [],
        'left': tidemark._derived_from_landed(table),
        'not_reached': [
            'the streams that have read it, each of which has its own erase', 'the files that were landed',
            tidemark._sql('unpurged', table), "dbt's logs, and backups",
        ] | select | list,
        'purge': [tidemark._sql('purge', table), tidemark._sql('purge', rejects)] | unique(case_sensitive=true) | list,
    } %}
    {{ return(tidemark._conclude(landed, tidemark._erasure_summary(facts, dry_run), facts, dry_run)) }}
{% endmacro %}


{# A derived stream that reads the table itself has no key of the person's to erase. #}
{% macro _derived_from_landed(table) %}
    {% set left = [] %}
    {% for source in graph.sources.values()
        if tidemark._is_same_relation(tidemark._relation_of(dict(source, alias=source.identifier)), table) %}
        {% for node in tidemark._stored_below(source, [], only_nearest=true) if tidemark._is_derived(node) %}
            {% do left.append(node.schema ~ '.' ~ node.alias ~ ': reset it, and drop the tables that are set aside') %}
        {% endfor %}
    {% endfor %}
    {{ return(left) }}
{% endmacro %}


{# A person may be in no row at all, but only in a line that was rejected. So what the predicate quotes counts too. #}
{% macro _add_texts_of_predicate(table, own_texts, where) %}
    {% set columns, quoted = [tidemark._column('_tidemark_text', 'text')], [] %}
    {% for text in modules.re.findall("'((?:[^']|'')*)'", where) %}
        {% do quoted.append('(' ~ tidemark._literal(text | replace("''", "'"), tidemark._type('text')) ~ ')') %}
    {% endfor %}
    {% if quoted %}
        {% set others = '(' ~ tidemark._texts_in(tidemark._columns_of(table), table) ~ ')' %}
        {% do tidemark._execute('insert into ' ~ own_texts ~ ' select * from ' ~ tidemark._own_texts(
            table, columns, '(' ~ tidemark._sql('literal_rows', quoted | join(', '), '_tidemark_text') ~ ')', others, 1
        )) %}
    {% endif %}
{% endmacro %}


{# A load that was whole stays so, or a stream would hold it as truncated. #}
{% macro _expecting_fewer(table, loads, rows) %}
    {% set counts %}
        (
            select _tidemark_load, count(*) as had, max(gone.total) as loses
            from {{ table }}
            inner join (select _tidemark_load as number, count(*) as total from {{ rows }} group by 1) as gone
                on _tidemark_load = gone.number
            group by _tidemark_load
        )
    {% endset %}
    {{ return(tidemark._sql(
        'update_from', loads, counts, 'expected_rows = source.had - source.loses',
        'target._tidemark_load = source._tidemark_load and target.expected_rows = source.had'
    )) }}
{% endmacro %}
