{#
    What `tidemark reconcile` reports of a stream: against its source, or the relation named `against`;
    and its own books.
#}
{% macro _reconciliation_report(name, against=none) %}
    {% set stream = tidemark._open_stream(name) %}
    {% set state = tidemark._state(stream) %}
    {% if against %}
        {% set compared = tidemark._differences_from(stream, tidemark._named_relation(stream, against)) %}
        {% set query = 'select difference.*, ' ~ tidemark._cast('null', 'text') ~ ' as _tidemark_explained_as '
            ~ 'from (' ~ compared.query ~ ') as difference' %}
    {% else %}
        {% set compared = tidemark._differences_from_source(stream, state) %}
        {% set query = compared.query %}
    {% endif %}
    {% set differences = tidemark._work_table(stream.relation, 'differences', query) %}

    {% set counts = {
        'missing': 0, 'extra': 0, 'different': 0, 'duplicate': 0, 'lagging': 0, 'set_aside': 0, 'uncovered': 0,
    } %}
    {% for row in tidemark._rows(
        'select coalesce(_tidemark_explained_as, _tidemark_difference) as kind, count(*) as found '
        ~ 'from ' ~ differences ~ ' group by 1'
    ) %}
        {% do counts.update({row.kind: row.found}) %}
    {% endfor %}

    {% set status = tidemark._status_row(stream, counts_rows=true) %}
    {% set keys = status.live_rows
        + tidemark._value('select count(*) from ' ~ differences ~ " where _tidemark_difference = 'missing'") %}

    {% set samples = [] %}
    {% for kind in ['missing', 'extra', 'different', 'duplicate'] if counts[kind] %}
        {% set sample %}
            select {{ tidemark._as_texts(stream.key, 'key') }}, _tidemark_columns as differing
            from {{ differences }}
            where _tidemark_explained_as is null and _tidemark_difference = '{{ kind }}'
            order by {{ tidemark._list(stream.key, suffix=' nulls last') }}
            limit {{ tidemark._sample_size() }}
        {% endset %}
        {% for row in tidemark._rows(sample) %}
            {% do samples.append({
                'difference': kind,
                'key': tidemark._values_of(row, stream.key, 'key'),
                'columns': tidemark._differing_names(row.differing),
            }) %}
        {% endfor %}
    {% endfor %}

    {% set books = tidemark._rows('select problem, count(*) as found, min(detail) as example from ('
        ~ tidemark._imbalances(stream) ~ ') as imbalance group by problem order by problem') %}
    {% do tidemark._drop_work_tables(stream.relation) %}
    {{ return(dict(
        counts,
        name=stream.name,
        ok=not samples and not books,
        state=status.state,
        explanation=status.explanation,
        against=against or 'source',
        cursor=state.checkpoint,
        batch=state.batch,
        keys=keys,
        checked=keys - counts.lagging - counts.set_aside - counts.uncovered,
        unchecked_columns=stream.payload | map(attribute='name') | reject('in', compared.columns) | list
            if against else [],
        quarantined_rows=status.quarantined_rows,
        error=none,
        not_covered=compared.note if counts.uncovered else none,
        samples=samples,
        books=books
    )) }}
{% endmacro %}


{# The names in a value of _tidemark_columns, where one with punctuation in it is a JSON string. #}
{% macro _differing_names(text) %}
    {% set names = [] %}
    {% for quoted, plain in modules.re.findall('(?:^|, )(?:("(?:[^"\\\\]|\\\\.)*")|([^,]+))', text or '') %}
        {% do names.append(plain or fromjson(quoted)) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
