{#
    A stream as an erasure finds it: the `stream`, the same `whole` with its past columns, its `state`, `past` and
    `places`, and a subquery of all its `versions`. `number` is 0 for the one that is erased from.
#}
{% macro _site(stream, number) %}
    {% set state, places = tidemark._state(stream), tidemark._places(stream) %}
    {% set whole = tidemark._with_past_columns(stream, places) %}
    {{ return({
        'stream': stream, 'whole': whole, 'state': state, 'past': tidemark._past_of(stream), 'places': places,
        'versions': tidemark._versions(whole, places), 'number': number,
    }) }}
{% endmacro %}


{#
    An erasure is a site with the `keys` that go, a work table; their `count`, `rows` and `event_keys`; and the
    `removals`, writes that each have their number of `rows`. If there is a `cause`, all its history goes.
#}
{% macro _erasure_at(site, keys, where=none, cause=none, takes_keyless=false) %}
    {% set stream, removals = site.stream, [] %}
    {% set rows = tidemark._versions_of(site.whole, site.places, keys) %}
    {% set events = tidemark._erased_events(site.whole, keys, rows, site.number) %}
    {% for place in site.places if cause or tidemark._key_in(stream, place) %}
        {% set own = [
            tidemark._remove(place.relation, 'true') if cause else tidemark._removal_of_keys(stream, place, keys),
        ] %}
        {% if tidemark._find_column(place.columns, '_tidemark_reason') %}
            {% do own.append(tidemark._removal_of_keyless(site.whole, place, where, loop.index)) if where %}
            {% do own.append(tidemark._remove(
                place.relation, 'not ' ~ tidemark._none_null(tidemark._key_in(stream, place))
            )) if takes_keyless %}
        {% endif %}
        {% for write in own %}
            {% do removals.append(dict(write, is_counted=place.is_counted)) %}
        {% endfor %}
    {% endfor %}
    {% for relation in events.tables %}
        {% do removals.append(tidemark._remove(
            relation, 'true' if cause else 'event_key in (select event_key from ' ~ events['keys'] ~ ')'
        )) %}
    {% endfor %}
    {{ return(dict(
        site, keys=keys, count=tidemark._value('select count(*) from ' ~ keys), rows=rows, event_keys=events['keys'],
        removals=removals | selectattr('rows') | list, cause=cause, has_every_key=true
    )) }}
{% endmacro %}


{% macro _give_up(erasures, message) %}
    {% for erasure in erasures %}
        {% do tidemark._drop_work_tables(erasure.stream.relation) %}
    {% endfor %}
    {% do tidemark._fail(erasures[0].stream.subject, message ~ ' Nothing was changed.') %}
{% endmacro %}
