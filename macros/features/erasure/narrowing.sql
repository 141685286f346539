{#
    What a derived stream's proof shows of where the erased rows of its `inputs` have gone: a `condition` on its
    versions, which `has_every_key` if no pruning can hide one from it. Or else the `cause` why it shows nothing.
#}
{% macro _reach_of_erasure(site, upstream, inputs) %}
    {% set stream, conditions, reaches = site.stream, [], [] %}
    {% set proof = tidemark._proof(stream.node, stream.query.sql) %}
    {% set query = tidemark._plain_query(stream.node, stream.query.sql) %}
    {% set behind = site.past.behind + tidemark._lineage_of(stream.node).behind %}
    {% set earlier = site.past.queries | reject('equalto', proof.digest) | list %}
    {% set causes = ['it has versions from an earlier query'] if earlier else [] %}
    {% for place in site.places if not tidemark._find_column(place.columns, '_tidemark_batch') %}
        {% do causes.append(place.relation.identifier ~ ' is from an earlier query') if tidemark._has_rows(place) %}
    {% endfor %}
    {% for erasure in upstream if erasure.past.names | select('in', behind) | list %}
        {% do causes.append('it reads ' ~ erasure.stream.name ~ ' by way of another model') %}
    {% endfor %}
    {% do causes.append(proof.whole) if proof.whole and not inputs %}
    {% for input in inputs %}
        {% set id, name = input.stream.node.unique_id, input.stream.name %}
        {% do causes.append('it reads ' ~ name ~ ' by a plain ref(), and not through tidemark.follow')
            if query.calls | selectattr('input', 'equalto', id) | selectattr('kind', 'equalto', 'table') | list %}
        {% for reach in proof.reaches[id] %}
            {% do reaches.append(dict(reach, input=input)) %}
            {% if reach.level == 'all' %}
                {% do causes.append(proof.whole or 'its columns do not tell the rows of ' ~ name ~ ' apart') %}
            {% elif tidemark._has_lost_versions(input, reach, site.past.since) %}
                {% do causes.append('versions of ' ~ name ~ ' that it has read were pruned or dropped') %}
            {% elif not tidemark._are_among(reach.by.values(), input.stream.columns) and site.past.sessions
                | reject('equalto', local_md5(tidemark._last_derived(stream).session or '')) | list %}
                {% do causes.append('it has groups that were computed under another time zone or other settings') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if causes %}
        {{ return({'cause': causes[0]}) }}
    {% endif %}

    {% set names = [] %}
    {% for reach in reaches %}
        {% set by = tidemark._named_columns('on', reach.by | list, stream.columns, []) %}
        {% do names.extend(reach.by | list) %}
        {% for scope in tidemark._scopes_of(stream, 'reached_' ~ site.number ~ '_' ~ loop.index, by,
            'select distinct ' ~ tidemark._as_groups(reach.by.values()) ~ ' from '
                ~ tidemark._states_ever(reach.input) ~ ' as key_state where not _tidemark_deleted') %}
            {% do conditions.append(tidemark._is_reached(scope)) %}
        {% endfor %}
    {% endfor %}
    {% set shared = conditions and reaches | map(attribute='level') | list == ['sums']
        and tidemark._keys_with_company(site, reaches[0], query.relations) %}
    {{ return({
        'condition': '(' ~ (conditions | join(' or ') or 'false') ~ ')'
            ~ (' and not ' ~ tidemark._is_among(stream.key, shared, 'any_version') if shared else ''),
        'has_every_key': tidemark._are_among(names, stream.key),
    }) }}
{% endmacro %}


{# Versions that are gone may have been in other groups, unless a group is made of the key's columns. #}
{% macro _has_lost_versions(input, reach, since) %}
    {% set is_by_key = input.has_every_key and tidemark._are_among(reach.by.values(), input.stream.key) %}
    {{ return(since < input.past.first[1] or (since < input.past.pruned_before and not is_by_key)) }}
{% endmacro %}


{% macro _are_among(names, columns) %}
    {% set others = [] %}
    {% do tidemark._named_columns('on', names | list, columns, others) %}
    {{ return(not others) }}
{% endmacro %}


{# A subquery of all that a reader can have seen of an erasure's keys. A state may have values of several entries. #}
{% macro _states_ever(erasure) %}
    {% set stream, journals = erasure.stream, tidemark._journals_among(erasure.places) %}
    {% set entries = tidemark._versions_of(stream, journals, erasure['keys']) %}
    {% set moments = '(select * from ' ~ tidemark._touched(stream, 0, erasure.state.batch or 0) ~ ' as touched where '
        ~ tidemark._is_among(stream.key, erasure['keys'], 'touched') ~ ')' %}
    {{ return('(select * from ' ~ entries ~ ' as entries union all select ' ~ tidemark._list(stream.row) ~ ' from ('
        ~ tidemark._entries_at(stream, moments) ~ ') as filled)' if stream.inherited else entries) }}
{% endmacro %}


{#
    Of a stream of counts, sums and averages: a work table of the keys in which the erased rows were never alone, or
    none if that cannot be told. The query gives these from other rows that were there when it first saw an erased one,
    and have not left their group since. It must do so both as those rows were then, and as they are now.
#}
{% macro _keys_with_company(site, reach, relations) %}
    {% set stream, erasure, input = site.stream, reach.input, reach.input.stream %}
    {% if input.inherited or erasure.past.pruned_before or (erasure.past.ledgers + site.past.ledgers) | length > 2
        or ' from ' ~ relations[input.node.unique_id] ~ ' where ' not in stream.query.sql %}
        {{ return(none) }}
    {% endif %}
    {% set is_erased, key = tidemark._is_among(input.key, erasure['keys'], 'entry'), tidemark._list(input.key) %}
    {% set first_seen %}
        batch = (
            select min(batch) from {{ stream.ledger }}
            where _logic is not null and recorded_at >= (
                select min(recorded_at) from {{ input.ledger }}
                where batch in (select _tidemark_batch from {{ input.journal }} as entry where {{ is_erased }})
            )
        )
    {% endset %}
    {% set row = tidemark._first(tidemark._ledger_rows(stream, first_seen)) or {} %}
    {% set then = fromjson(row.get('held_to') or row.get('cursor_to') or '{}') %}
    {% set steady %}
        select {{ key }}
        from (
            select
                {{ key }},
                min(_tidemark_batch) as _tidemark_came,
                count(case when _tidemark_deleted or _tidemark_withdraws is not null then 1 end) as _tidemark_went
            from {{ input.journal }} as entry
            where not {{ is_erased }}
            group by {{ key }}, {{ reach.by.values() | join(', ') }}
        ) as stays
        group by {{ key }}
        having
            count(*) = 1 and max(_tidemark_went) = 0
            and max(_tidemark_came) <= {{ then[input.name][0] if input.name in then else erasure.state.batch }}
    {% endset %}
    {% set company, queries = tidemark._work_table(stream.relation, 'company_' ~ site.number, steady), [] %}

    {% set followed = stream.query.follows | map(attribute='input') | list + [input.node.unique_id] %}
    {% for position in [then, {}] %}
        {% set query = namespace(sql=stream.query.sql) %}
        {% for id in tidemark._stream_nodes() | map(attribute='unique_id') if id in followed and id in relations %}
            {% set read = tidemark._open_stream(id, lock=none) %}
            {% set rows = tidemark._state_from_journal(
                read, company if id == input.node.unique_id else none, position.get(read.name, [none])[0]
            ) %}
            {% set query.sql = query.sql
                | replace(' from ' ~ relations[id] ~ ' where ', ' from (' ~ rows ~ ') as as_it_was where ') %}
        {% endfor %}
        {% do queries.append('select ' ~ tidemark._list(stream.key) ~ ' from (\n' ~ query.sql ~ '\n) as model_rows') %}
    {% endfor %}
    {{ return(tidemark._work_table(
        stream.relation, 'shared_' ~ site.number, queries | join('\nintersect distinct\n')
    )) }}
{% endmacro %}
